"""Python expressions as C. An int is a machine word, so kernels must keep to their bounds."""

import ast
from abc import ABC, abstractmethod

from .values import NUMBERS, POINTERS, Unsupported, Value, base_of, converted, unboxed

# C's sign for each operator, and its number in MicroPython's py/runtime0.h.
_OPERATORS: dict[type[ast.AST], tuple[str, int]] = {
    ast.Lt: ("<", 0),
    ast.Gt: (">", 1),
    ast.Eq: ("==", 2),
    ast.LtE: ("<=", 3),
    ast.GtE: (">=", 4),
    ast.NotEq: ("!=", 5),
    ast.BitOr: ("|", 22),
    ast.BitXor: ("^", 23),
    ast.BitAnd: ("&", 24),
    ast.LShift: ("<<", 25),
    ast.RShift: (">>", 26),
    ast.Add: ("+", 27),
    ast.Sub: ("-", 28),
    ast.Mult: ("*", 29),
    ast.FloorDiv: ("/", 31),
}


class Expressions(ABC):
    @abstractmethod
    def named(self, name: str) -> Value: ...

    @abstractmethod
    def field(self, record: str, name: str) -> tuple[int, str]: ...

    @abstractmethod
    def called(self, name: str, arguments: list[Value]) -> Value: ...

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(None):
                return Value("NONE", "None")
            case ast.Constant(int(number)):
                return Value(f"((word){number:d})", "int")
            case ast.Name(name):
                return self.named(name)
            case ast.Attribute(record, name):
                owner = self.value(record)
                index, kind = self.field(owner.type, name)
                return unboxed(f"FIELD({owner.code}, {index})", kind)
            case ast.Subscript(items, index):
                return self.item(self.value(items), self.value(index))
            case ast.UnaryOp(ast.USub(), operand):
                return Value(f"(-{converted(self.value(operand), 'int')})", "int")
            case ast.BinOp(left, operator, right):
                return self.operation(self.value(left), operator, self.value(right))
            case ast.Call(ast.Name("rarely"), [condition]):
                return Value(f"rarely({self.truth(condition)})", "bool")
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                return Value(self.truth(node), "bool")
            case ast.IfExp(test, body, orelse):
                yes, no = self.value(body), self.value(orelse)
                kind = _common(yes, no)
                choice = f"{converted(yes, kind)} : {converted(no, kind)}"
                return Value(f"({self.truth(test)} ? {choice})", kind)
            case ast.Call(function, arguments, []):
                return self._call(function, [self.value(argument) for argument in arguments])
        raise Unsupported(f"the expression `{ast.unparse(node)}`")

    def truth(self, node: ast.expr) -> str:
        match node:
            case ast.BoolOp(operator, operands):
                sign = " && " if isinstance(operator, ast.And) else " || "
                return f"({sign.join(map(self.truth, operands))})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(!{self.truth(operand)})"
            case ast.Compare(first, operators, others):
                values = [self.value(operand) for operand in (first, *others)]
                return f"({' && '.join(map(self._comparison, values, operators, values[1:]))})"
        return f"({converted(self.value(node), 'int')} != 0)"

    def _comparison(self, left: Value, operator: ast.cmpop, right: Value) -> str:
        if isinstance(operator, ast.Is | ast.IsNot):
            kind = left.type if left.type in POINTERS and not left.boxed else "object"
            sign = "==" if isinstance(operator, ast.Is) else "!="
            return f"{converted(left, kind)} {sign} {converted(right, kind)}"
        result = self.operation(left, operator, right)
        return f"IS_TRUE({result.code})" if result.type == "Long" else result.code

    def operation(self, left: Value, operator: ast.AST, right: Value) -> Value:
        if type(operator) not in _OPERATORS:
            raise Unsupported(f"the operator {type(operator).__name__}")
        sign, number = _OPERATORS[type(operator)]
        if {"Long", "Number"} & {left.type, right.type}:
            operands = f"{converted(left, 'Long')}, {converted(right, 'Long')}"
            return Value(f"OPERATE({number}, {operands})", "Long")
        if base_of(left.type) and sign in ("+", "-") and right.type in NUMBERS:
            return Value(f"({left.code} {sign} {converted(right, 'int')})", left.type)
        if base_of(left.type) and isinstance(operator, ast.cmpop):
            return Value(f"({left.code} {sign} {converted(right, left.type)})", "bool")
        kind = _number_type(left) if sign in ("<<", ">>") else _number_type(left, right)
        a, b = converted(left, kind), converted(right, kind)
        if (kind, sign) == ("Unsigned", ">=") and right.code in ("((word)32)", "((word)65536)"):
            return Value(f"AT_LEAST({a}, {right.code})", "bool")
        if sign in ("*", "<<"):  # these may wrap round, which C allows only unsigned
            return Value(f"(({NUMBERS[kind]})((uword){a} {sign} {b}))", kind)
        return Value(f"DIVIDE({a}, {b})" if sign == "/" else f"({a} {sign} {b})", kind)

    def item(self, items: Value, index: Value) -> Value:
        at = converted(index, "int")
        if items.type in POINTERS:
            return Value(f"((word){element(items, index)})", "int")
        if items.type == "Items":
            return Value(f"SUBSCRIPT({items.code}, SMALL({at}))", "object")
        return unboxed(f"SLOT(ITEMS({items.code}), {at})", item_type(items))

    def _call(self, function: ast.expr, arguments: list[Value]) -> Value:
        match function, arguments:
            case ast.Name("len"), [Value(type=kind) as items]:
                if kind in POINTERS and items.boxed or kind.startswith("list["):
                    return Value(f"LENGTH({items.boxed or items.code})", "int")
            case ast.Name("abs"), [number]:
                return Value(f"magnitude({converted(number, 'int')})", "int")
            case ast.Name("min" | "max" as name), [a, b]:
                kind = _number_type(a, b)
                return Value(f"{name}_{NUMBERS[kind]}({a.code}, {b.code})", kind)
        if isinstance(function, ast.Name) and not self.is_local(function.id):
            return self.called(function.id, arguments)
        callee = self.value(function)
        if callee.type == "Kernel":
            kinds = "Plan", "Words", "object", "object"
            passed = ", ".join(converted(*pair) for pair in zip(arguments, kinds, strict=True))
            return Value(f"STEP({callee.code}, {passed})", "object")
        if callee.type != "Function":
            raise Unsupported(f"calling a value of type {callee.type}")
        objects = ", ".join(converted(argument, "object") for argument in arguments)
        return Value(f"CALL({callee.code}, {len(arguments)}, {objects or 0})", "object")

    @abstractmethod
    def is_local(self, name: str) -> bool: ...


def element(items: Value, index: Value) -> str:
    if base_of(index.type) == items.code:
        return f"*{index.code}"
    return f"{items.code}[{converted(index, 'int')}]"


def item_type(items: Value) -> str:
    if items.type == "Call":
        return "Plan"
    if not items.type.startswith("list["):
        raise Unsupported(f"an item of a value of type {items.type}")
    return items.type.partition("[")[2][:-1]


def _number_type(*values: Value) -> str:
    for value in values:
        converted(value, "int")
    return "Unsigned" if any(value.type == "Unsigned" for value in values) else "int"


def _common(a: Value, b: Value) -> str:
    if a.type in NUMBERS and b.type in NUMBERS:
        return _number_type(a, b)
    return a.type if a.type == b.type else "object"
