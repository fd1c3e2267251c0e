import base64
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogscope.errors import InputError
from cogscope.pages.kit.fragment import read_fragment, write_fragment
from cogscope.pages.plinko.plinko_setup.draft import STARTS
from cogscope.plinko.experiments import EXPERIMENTS
from cogscope.plinko.fields import ProtocolError
from cogscope.plinko.links import (
    participant_link,
    protocol_from_fields,
    protocol_from_link,
    protocol_from_text,
    protocol_text,
)

PLAIN = read_fragment("experiment=x&block1=normal&block1_mean=20&block1_sd=4&block1_trials=9")
NUMBERS = {"display": "numbers", "quantity": "Length", "block1": "sequence"}


def through_link(protocol):
    return protocol_from_link(read_fragment(write_fragment(participant_link(protocol))))[0]


@pytest.mark.parametrize("protocol", STARTS.values(), ids=STARTS)
def test_every_ready_made_design_survives_a_link_and_a_file(protocol):
    assert through_link(protocol) == protocol_from_text(protocol_text(protocol)) == protocol


def test_the_papers_experiments_have_short_links():
    assert [participant_link(EXPERIMENTS[n]) for n in "123"] == [{"experiment": n} for n in "123"]


@given(st.text(max_size=60))
def test_any_wording_survives_a_link_and_a_file(text):
    protocol = protocol_from_fields(PLAIN | {"consent": text, "questions": text[:20]})
    assert through_link(protocol) == protocol_from_text(protocol_text(protocol)) == protocol


def test_a_link_cut_anywhere_in_its_design_refuses_to_run():
    link = write_fragment(participant_link(STARTS["films"]))
    for end in range(link.index("design=") + 7, link.index("&v=")):
        with pytest.raises(InputError, match="cut short"):
            protocol_from_link(read_fragment(link[:end]))


def test_a_participants_link_gives_nothing_away():
    link = participant_link(EXPERIMENTS["3"]._replace(second_prior="staged"))
    assert "staged" not in write_fragment(link)
    assert protocol_from_link(link)[0].second_prior == "staged"


@pytest.mark.parametrize("content", [b"consent=" + b"x" * 5_000_000, b"\xff"], ids=len)
def test_a_packed_design_that_is_huge_or_not_text_is_refused(content):
    design = base64.urlsafe_b64encode(zlib.compress(content)).decode()
    with pytest.raises(InputError, match="changed"):
        protocol_from_link(PLAIN | {"design": design})


def test_a_link_from_a_later_version_says_so():
    with pytest.raises(InputError, match="newer"):
        protocol_from_link(PLAIN | {"v": "2"})


@pytest.mark.parametrize(
    ("changes", "field", "reason"),
    [
        ({"slots": "201"}, "slots", "2 to 200"),
        ({"slots": "7.5"}, "slots", "whole"),
        ({"block1_sd": "0"}, "block1_sd", "from 0.1"),
        ({"block1_sd": "nan"}, "block1_sd", "must be a number"),
        ({"block1_sd": "1,000"}, "block1_sd", "thousands or decimals"),
        ({"block1_mean": "90"}, "block1_mean", "to 40.5"),
        ({"block1_trials": "2001"}, "block1_trials", "2,000"),
        ({"block2": "uniform", "block2_trials": "1999"}, "block2_trials", "together"),
        ({"block3": "uniform"}, "block2", "missing"),
        ({"block1": "cauchy"}, "block1", "Choose one of"),
        ({"breaks": "all"}, "breaks", "only one block"),
        ({"area": "10"}, "area", "under 40"),
        ({"block1": "drawn", "block1_heights": "1,2"}, "block1_heights", "Give 40"),
        ({"block1": "sequence", "block1_values": "3 41"}, "block1_values", "Value 2 is 41"),
        ({"block1": "sequence", "block1_values": "slot\n3"}, "block1_values", "“slot”"),
        ({"block1": "near_prior", "block1_similarity": "0.05"}, "block1_similarity", "0.11"),
        ({"display": "labels", "quantity": "q", "labels": "a\nb"}, "labels", "There are 2"),
        ({"consent": "x" * 40_000}, "consent", "30,000"),
        ({"experiment": "1"}, "experiment", "name of its own"),
    ],
)
def test_an_impossible_protocol_is_refused_at_its_field(changes, field, reason):
    with pytest.raises(ProtocolError) as refusal:
        protocol_from_fields(PLAIN | changes)
    assert list(refusal.value.problems) == [field]
    assert reason in refusal.value.problems[field]


@pytest.mark.parametrize(
    "text",
    ["91.5, 102, 7", "91.5,102,7", "91,5\r\n102\r\n\r\n7\r\n", "91,5; 102; 7", "[91.5\t102\t7]"],
)
def test_a_sequence_is_read_however_it_is_pasted(text):
    protocol = protocol_from_fields(PLAIN | NUMBERS | {"block1_values": text})
    assert protocol.blocks[0].distribution.values == (91.5, 102, 7)


def test_a_decimal_comma_and_a_thousands_comma_are_understood():
    block = protocol_from_fields(PLAIN | {"block1_sd": "4,84", "block1_trials": "1,500"}).blocks[0]
    assert (block.distribution.values[1], block.trials) == (4.84, 1500)
