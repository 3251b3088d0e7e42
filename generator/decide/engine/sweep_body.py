"""What a program gains when it is compiled for a sweep, and not for a page."""

from collections.abc import Sequence

from emitters import ir
from generator.decide.engine import layout
from generator.decide.engine.body import Body
from generator.decide.engine.hoisting import given_values, steady_runs


class SweepBody(Body):
    """Frees each temporary local once it is dead, since Cranelift's memory grows with locals times branches.

    What `hoisting` finds is run again only when a leading parameter has changed.
    """

    free_turn = f"(i64.store (i32.const {layout.METER}) (i64.add (i64.load (i32.const {layout.METER})) (i64.const 1)))"
    _lasting: tuple[str, ...] = ()  # the types of the locals that keep their values from point to point
    notes: tuple[str, ...] = ()  # locals in which a run sets bits, as one that is not made again must too

    @property
    def declared(self) -> str:
        return super().declared + "".join(f"(local $lasting{n} {t})" for n, t in enumerate(self._lasting))

    def _statement(self, node: ir.Statement) -> None:
        in_use = dict(self._in_use)
        super()._statement(node)
        if not isinstance(node, ir.Let):
            self._in_use = in_use

    def _expression(self, node: ir.Expression) -> None:
        in_use = dict(self._in_use)
        super()._expression(node)
        self._in_use = in_use

    def _block(self, block: ir.Block) -> None:
        if self._routine or block is not self._program.entry.body:
            super()._block(block)
            return
        for run, is_hoisted in steady_runs(self._program):
            if is_hoisted:
                self._hoisted(run)
            else:
                for statement in run:
                    self._statement(statement)

    def _hoisted(self, run: Sequence[ir.Statement]) -> None:
        cost = self._lasting_local(
            "i32"
        )  # one more than the fuel that it took; 0 if it has not come to its end
        self._emit(f"local.get {cost} i32.eqz")
        for number in range(len(self._program.entry.parameters) - 1):
            # No input array is written to, so equal views have equal elements.
            last, now = (
                self._lasting_local("i64"),
                f"(i64.load offset={layout.column(number)} (local.get $offset))",
            )
            self._emit(f"(i64.ne {now} (local.get {last})) i32.or (local.set {last} {now})")
        fuel = self._lasting_local("i32")
        self._emit(f"if (local.set {cost} (i32.const 0)) (local.set {fuel} (local.get $fuel))")
        for statement in run:
            self._statement(statement)
        given = (self._frame.locals[name] for name in sorted(given_values(self._program.entry, run)))
        kept = {local: self._lasting_local(local[1:4]) for local in given}
        noted = {local: self._lasting_local("i32") for local in self.notes}
        self._out += (f"(local.set {to} (local.get {local}))" for local, to in (kept | noted).items())
        self._emit(f"local.get {fuel} local.get $fuel i32.sub i32.const 1 i32.add local.set {cost} else")
        self._emit(f"local.get $fuel local.get {cost} i32.sub i32.const 1 i32.add local.tee $fuel")
        self._emit("i32.const 0 i32.lt_s if i32.const 0 local.set $fuel br $OVER_BUDGET end")
        self._out += (f"(local.set {local} (local.get {to}))" for local, to in kept.items())
        self._out += (f"(local.set {n} (i32.or (local.get {n}) (local.get {to})))" for n, to in noted.items())
        self._emit("end")

    def _lasting_local(self, carrier: str) -> str:
        self._lasting += (carrier,)
        return f"$lasting{len(self._lasting) - 1}"
