from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Error, Keyword, Name, Number, String

from generator.imp.lexer import ImpLexer
from tests.imp.examples import EVERY_FORM


def tokens(text):
    return [(kind, word) for kind, word in ImpLexer().get_tokens(text) if word.strip()]


def test_pygments_finds_the_lexer_by_name_and_by_extension():
    assert isinstance(get_lexer_by_name("imp"), ImpLexer)
    assert isinstance(get_lexer_for_filename("spec.imp"), ImpLexer)


def test_every_form_is_highlighted_without_an_error():
    found = tokens(EVERY_FORM)
    assert Error not in dict(found)
    words = (
        "width",
        "domain",
        "stability",
        "test",
        "where",
        "arrays",
        "sorted",
        "ramp",
        "of",
        "trap",
        "bound",
    )
    assert {(Keyword, word) for word in words} <= set(found)
    assert {(Name.Function, "even"), (Name.Builtin, "len"), (Number.Hex, "0xF_F")} <= set(found)


def test_a_contextual_word_that_is_a_variable_is_no_keyword():
    found = tokens("width = test + of; for trap in 0..domain { }")
    assert [word for kind, word in found if kind is Keyword] == ["for", "in"]


def test_a_quoted_hash_starts_no_comment():
    assert tokens("'#' # it's") == [(String.Char, "'#'"), (Comment.Single, "# it's")]
