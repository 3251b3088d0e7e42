"""Arguments and options that several commands share."""

from pathlib import Path

import click

from emitters import ir
from generator.decide.mutation import mutants_of
from generator.decide.workload import check_program_size
from generator.errors import BadInput
from generator.imp.diagnostics import id_suggestion
from generator.imp.spec import load_spec

PATH = click.Path(path_type=Path, readable=False)
spec_argument = click.argument("spec", type=PATH)
mutant_option = click.option("--mutant", metavar="ID", help="Use this mutant in place of the original.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each spec.")


def chosen_program(spec: Path, mutant_id: str | None) -> ir.Program:
    loaded = load_spec(spec)
    program = loaded.program
    if mutant_id is None:
        return program
    check_program_size(loaded)
    mutants = {mutant.id: mutant for mutant in mutants_of(program)}
    if mutant_id not in mutants:
        raise BadInput(f"{spec}: has no mutant `{mutant_id}`; {id_suggestion(mutant_id, mutants)}")
    return mutants[mutant_id].program
