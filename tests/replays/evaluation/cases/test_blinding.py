import time

import pytest

from ceosim.replays.evaluation.cases.answer import Answer
from ceosim.replays.evaluation.cases.blinding import Blind
from ceosim.replays.evaluation.cases.case import Case

CASE = Case("c", "finance", "Sales will miss the mark, and an offer may come. Plan A is dear. What do we do?", ())


def blinded(author, text, also=()):
    own = Answer("c", author, text)
    blind = Blind([CASE], [own, Answer("c", "other", "We will mark it down, as he said.")], also)
    return blind.answer(own), [remark for remark in blind.remarks() if "may give away" in remark]


@pytest.mark.parametrize(
    ("author", "text", "shown"),
    [
        ("Mark Chen", "We missed the mark. Regards, Mark", "We missed the mark. Regards, […]"),
        ("Mark Chen", "Cut.\n\nthanks mark", "Cut.\n\nthanks […]"),
        ("mark.chen", "Cut.\n\nBest,\nMark\n", "Cut.\n\nBest,\n[…]\n"),
        ("Mark Chen", "Cut. - M. Chen", "Cut. - […]"),
        ("Mark Chen", "Cut, says Chen Mark today.", "Cut, says […] today."),
        ("Mark Chen", "It is Mark's view.", "It is […]'s view."),
        ("Mark Chen", "From: Mark\nCut all that we can, and do so before the month ends.", "From: […]\nCut"),
        ("Will May", "We will cut. WILL", "We will cut. […]"),
        ("Li Wu", "Li thinks the list is long.\nLi", "[…] thinks the list is long.\n[…]"),
        ("Mark May", "Act as we may. Mark", "Act as we may. […]"),
        ("li wu", "Cut.\n-- li", "Cut.\n-- […]"),
        ("An Do", "We do need an offer. An", "We do need an offer. […]"),
        ("José García", "Cut. Jose Garcia", "Cut. […]"),
        ("Jose Garcia", "Ask JOSÉ or garci\u0301a.", "Ask […] or […]."),
        ("Jürgen Müller", "Ask Juergen or Muller.", "Ask […] or […]."),
        ("Soeren Weiss", "Ask Søren Weiß.", "Ask […]."),
        ("Łukasz Đorđević", "Ask Lukasz Dordevic.", "Ask […]."),
        ("İpek Yılmaz", "Ask ipek or YILMAZ.", "Ask […] or […]."),
        ("Nguyễn Thị Hà", "Ask Nguyen Thi Ha.", "Ask […]."),
        ("Seán O'Brien", "Ask Sean O’Brien or obrien.", "Ask […] or […]."),
        ("Иван Петров", "Ask Ivan or ПЕТРОВ.", "Ask […] or […]."),
        ("Νίκος Παππάς", "Ask ΝΙΚΟΣ.", "Ask […]."),
        ("山田太郎", "値下げします。山田より", "値下げします。[…]より"),
        ("张伟", "Cut. Zhang Wei", "Cut. […]"),
        ("张伟", "伟大的计划。——伟", "伟大的计划。——[…]"),
        ("김민수", "민수는 반대합니다.", "[…]는 반대합니다."),
        ("محمد علي", "Cut. مُحَمَّد", "Cut. […]"),
        ("प्रिया शर्मा", "Ask प्रिया today.", "Ask […] today."),
        ("สมชาย ใจดี", "ผมสมชายครับ", "ผม[…]ครับ"),
        ("Maria Lopez", "Ask Ｍａｒｉａ or Lo\u00adpez.", "Ask […] or […]."),
    ],
)
def test_a_name_is_hidden_however_it_is_signed_or_spelled(author, text, shown):
    assert blinded(author, text)[0].startswith(shown)


@pytest.mark.parametrize(
    ("author", "text", "listed"),
    [
        ("Mark Chen", "Mark thinks that we should cut.", "Mark"),
        ("Robert Ng", "Cut.\n\nRegards,\nBob", "Bob"),
        ("Robert Ng", "Cut costs. Cheers, bob", "bob"),
        ("Robert Ng", "Cut costs. — R.N.", "R.N."),
        ("Robert Ng", "Cut costs.\nBobby\nHead of finance", "Bobby"),
        ("José García", "Recortar. Un saludo, Pepe", "Pepe"),
        ("Li Wu", "Cut it, says li.", "li"),
        ("openai/gpt-5", "As ChatGPT, I would cut.", "ChatGPT"),
        ("Li Wu", "Cut costs.\n李武", "李武"),
        ("Иван Петров", "Спросите у Ивана об этом.", "Ивана"),
        ("José García", "Write to jgarcia@example.org. We then cut costs.", "jgarcia@example.org"),
        ("José García", "Ask @pepe_g before we cut costs.", "@pepe_g"),
        ("Robert Jones", "Cut.\n\nBest,\nBob\nHead of finance\n1 Main Street\n+1 555 0100", "Bob"),
    ],
)
def test_what_may_be_a_name_is_listed_for_the_organiser_who_can_hide_it(author, text, listed):
    (remark,) = blinded(author, text)[1]
    assert remark.startswith(f"{listed!r} may give away {author}, and is still in the answer to c.")
    shown, left = blinded(author, text, also=[listed])
    assert (listed in shown, left) == (False, [])


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("Mark Chen", "Marketing missed the mark, so cut it."),
        ("Bill Young", "Pay the bill before we hire a young team."),
        ("Mark Chen", "Options:\n- Cut\n- Hire\n- Borrow"),
        ("An He", "We need an offer, as he said."),
        ("An He", "Sell 40 seats @ $12, or 50@10, whichever is best,\nand then wait for a month."),
        ("Theo Anton", "See the o in it, and the ant on it."),
        ("Li Wu", "Limit the list.\n\n1. Cut costs\n2. Choose A, B or C."),
    ],
)
def test_ordinary_prose_is_neither_hidden_nor_listed(author, text):
    assert blinded(author, text) == (text, [])


def test_a_name_that_another_author_writes_in_lower_case_is_no_ordinary_word():
    answers = [Answer("c", "Maria Lopez", "Maria agrees."), Answer("c", "bo", "Ask lopez maria, at maria@example.org.")]
    assert [Blind([], answers).answer(one) for one in answers] == ["[…] agrees.", "Ask […], at […]@example.org."]


@pytest.mark.parametrize("piece", ["Li ", "-", ", ", " ", "Mark. ", "\n", "Regards "])
def test_the_longest_answer_is_blinded_quickly_whatever_it_repeats(piece):
    start = time.process_time()
    blinded("Mark Li", "Cut" + piece * (30_000 // len(piece)) + "it")
    assert time.process_time() - start < 3
