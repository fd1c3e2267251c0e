import re

from tests.project import ROOT


def test_nothing_is_published_before_the_tests_pass():
    build, deploy = (ROOT / ".github/workflows/pages.yml").read_text().split("\n  deploy:\n")
    steps = re.findall(r"- (?:run|uses): ([^@\n]+)", build)
    assert steps.index("python build.py test") < steps.index("actions/upload-pages-artifact")
    assert "needs: build" in deploy
