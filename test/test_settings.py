import pytest

from sage_nav.errors import BadInput
from sage_nav.settings import load_settings


def test_a_key_in_the_environment_configures_no_llm(monkeypatch):
    monkeypatch.delenv("SAGE_NAV_SETTINGS", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    assert load_settings().llm is None


def test_a_given_file_wins_over_the_environment(tmp_path, monkeypatch):
    (tmp_path / "a.yaml").write_text("device: cpu")
    (tmp_path / "b.yaml").write_text("llm: {model: small}")
    monkeypatch.setenv("SAGE_NAV_SETTINGS", str(tmp_path / "a.yaml"))
    assert load_settings().device == "cpu"
    given = load_settings(tmp_path / "b.yaml")
    assert (given.device, given.llm.model) == ("auto", "small")


@pytest.mark.parametrize(
    ("text", "field"),
    [("devise: cpu", "devise"), ("device: tpu", "device"), ("llm: {timeout_s: 3}", "llm.model")],
)
def test_a_mistake_is_named(tmp_path, text, field):
    (tmp_path / "s.yaml").write_text(text)
    with pytest.raises(BadInput, match=field):
        load_settings(tmp_path / "s.yaml")


def test_the_vocabulary_is_found_beside_the_settings_from_any_folder(tmp_path):
    (tmp_path / "s.yaml").write_text("vocabulary: words.yaml")
    assert load_settings(tmp_path / "s.yaml").vocabulary == tmp_path / "words.yaml"
