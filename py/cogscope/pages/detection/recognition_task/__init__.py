"""recognition-task.html: be the participant in a recognition experiment."""

from cogscope.pages.detection.recognition_task.page import RecognitionTask as PAGE

__all__ = ["PAGE"]
