"""Simulated candidates of known skill.

    skills = spread_of_skills(300)              # {"c0000": 0.0, ..., "c0299": 1.0}
    text = simulated_csv(opening, skills)       # one CSV sheet that holds them all

A candidate knows each answer with the chance `skill`, and otherwise guesses. Their confidence is honest.
"""

import json
import random

from generator.contest.answers import perfect_answers
from generator.contest.csv_sheets import csv_sheet
from generator.contest.paper import RANK_LABELS, WITH_CONFIDENCE, YES_OR_NO, Kind
from generator.contest.programs import programs_of
from generator.contest.results import Answer


def spread_of_skills(count):
    return {f"c{number:04}": number / max(count - 1, 1) for number in range(count)}


def simulated_csv(opening, skills, seed=0):
    return csv_sheet(opening.paper, simulated_answers(opening, skills, seed))


def simulated_answers(opening, skills, seed=0):
    """By name, then by question. A candidate's answers do not depend on who else there is."""
    perfect = perfect_answers(opening)
    candidates = {}
    for name, skill in skills.items():
        chance = random.Random(f"{seed} {name}")
        candidates[name] = {
            question.id: _answer(opening, question, perfect[question.id], skill, chance)
            for question in opening.paper.questions
        }
    return candidates


def _answer(opening, question, right, skill, chance):
    knows = chance.random() < skill
    if question.kind in YES_OR_NO:
        confidence = round((1 + skill) / 2, 2) if question.kind in WITH_CONFIDENCE else None
        return Answer(yes=right.yes if knows else chance.random() < 0.5, confidence=confidence)
    if knows:
        return right
    if question.kind is Kind.RANK:
        return Answer(order="".join(chance.sample(RANK_LABELS, len(RANK_LABELS))))
    sets = programs_of(opening.sources[question.subject]).spec.domain.sets
    text = chance.choice(question.programs[0].texts)
    return Answer(
        point=tuple(members.sample(chance.random()) for members in sets),
        language=text.language,
        line=chance.randint(text.header_lines + 1, len(text.code.splitlines())),
    )


def answer_in_page(page, paper, answers):
    """Enters one candidate's answers on the question page."""
    for question in paper.questions:
        form, answer = page.locator(f'form[data-question="{question.id}"]'), answers[question.id]
        if question.kind is Kind.RANK:
            for place, label in enumerate(answer.order, 1):
                form.locator(f"[name=place{place}]").select_option(label)
        elif question.kind is Kind.DEBUG:
            form.get_by_label("A failing input").fill(json.dumps(answer.point))
            form.get_by_label("Language").select_option(answer.language)
            form.get_by_label("Faulty line").fill(str(answer.line))
        else:
            form.get_by_label("Yes," if answer.yes else "No,").check()
            if question.kind in WITH_CONFIDENCE:
                form.get_by_role("slider").fill(str(round(100 * answer.confidence)))
