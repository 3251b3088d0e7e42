"""Arguments and options that several commands share."""

from pathlib import Path

import click

from emitters import ir
from generator.decide.mutation import mutants_of
from generator.errors import BadInput
from generator.imp.diagnostics import suggestion
from generator.imp.spec import load_spec

PATH = click.Path(path_type=Path, readable=False)
spec_argument = click.argument("spec", type=PATH)
mutant_option = click.option("--mutant", metavar="ID", help="Use this mutant in place of the original.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each spec.")


def chosen_program(spec: Path, mutant_id: str | None) -> ir.Program:
    program = load_spec(spec).program
    if mutant_id is None:
        return program
    mutants = {mutant.id: mutant for mutant in mutants_of(program)}
    if mutant_id not in mutants:
        fix = suggestion(mutant_id, mutants, "`veritem mutants` lists the ids")
        raise BadInput(f"{spec}: has no mutant `{mutant_id}`; {fix}")
    return mutants[mutant_id].program
