"""What a program gains when it is compiled for a sweep, and not for a page."""

from emitters import ir
from generator.decide.engine import layout
from generator.decide.engine.body import Body


class SweepBody(Body):
    """Frees each temporary local once it is dead, since Cranelift's memory grows with locals times branches.

    A call of a function that loops, on leading parameters alone, is made again only when they have changed.
    """

    free_turn = f"(i64.store (i32.const {layout.METER}) (i64.add (i64.load (i32.const {layout.METER})) (i64.const 1)))"
    _lasting: tuple[str, ...] = ()  # the types of the locals that keep their values from point to point
    notes: tuple[str, ...] = ()  # locals in which a call sets bits, as one that is not made again must too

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

    def _call(self, node: ir.Call) -> None:
        if not self._changes_slowly(node):
            super()._call(node)
            return
        # An input array is never written to, so equal views of one have equal elements.
        arguments = [self._held(argument) for argument in node.arguments]
        types = [self.carrier(one.type) for one in (*node.arguments, node)]
        *last, result, cost = (f"$lasting{len(self._lasting) + n}" for n in range(len(types) + 1))
        noted = {
            name: f"$lasting{len(self._lasting) + n}" for n, name in enumerate(self.notes, len(types) + 1)
        }
        self._lasting += (*types, "i32", *["i32"] * len(noted))
        self._emit(
            f"local.get {cost} i32.eqz"
        )  # one more than the fuel that it took; 0 if it has not returned
        for argument, before, kind in zip(arguments, last, types, strict=False):
            self._emit(f"local.get {argument} local.get {before} {kind}.ne i32.or")
            self._emit(f"local.get {argument} local.set {before}")
        fuel = self._local("i32")
        self._emit(f"if i32.const 0 local.set {cost} local.get $fuel local.set {fuel}")
        super()._call(node)
        self._out += (f"local.get {name} local.set {kept}" for name, kept in noted.items())
        self._emit(f"""local.set {result}
(local.set {cost} (i32.add (i32.sub (local.get {fuel}) (local.get $fuel)) (i32.const 1)))
else
(local.tee $fuel (i32.add (i32.sub (local.get $fuel) (local.get {cost})) (i32.const 1)))
i32.const 0 i32.lt_s if i32.const 0 local.set $fuel br $OVER_BUDGET end
end local.get {result}""")
        self._out += (
            f"local.get {name} local.get {kept} i32.or local.set {name}" for name, kept in noted.items()
        )

    def _changes_slowly(self, node: ir.Call) -> bool:
        entry = self._program.entry
        if self._routine or self._frame.function is not entry or node.name in ir.BUILTINS:
            return False
        leading = {parameter.name for parameter in entry.parameters[:-1]} - self._frame.assigned
        return all(isinstance(a, ir.Variable) and a.name in leading for a in node.arguments) and any(
            isinstance(inner, ir.For | ir.While) for inner in ir.walk(self._functions[node.name])
        )
