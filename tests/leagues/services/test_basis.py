import pytest

from leagues.services.basis import Basis, Outdated


def basis(champion="Ann", table=(1, 2), label="champion"):
    return Basis().add("champion", label, champion, champion).add("table", "The table", table)


def test_the_same_facts_hold_in_any_language():
    assert basis().differences(str(basis(label="Meister"))) == []


def test_each_difference_is_named():
    with pytest.raises(Outdated) as refusal:
        basis("Bob", (2, 1)).require(str(basis()))
    assert refusal.value.differences == ["Champion: was Ann, is now Bob.", "The table: changed."]


def test_only_the_facts_that_matter_now_are_compared():
    assert Basis().add("table", "The table", (1, 2)).differences(str(basis("Bob"))) == []


@pytest.mark.parametrize("carried", ["", "{}", "[1]", '{"champion": 1}', "\0"])
def test_a_mangled_basis_never_holds(carried):
    with pytest.raises(Outdated):
        basis().require(carried)
