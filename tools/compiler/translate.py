"""A kernel and the functions that it calls, as one C file. Anything unknown is refused."""

import ast
import importlib
import inspect
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import FunctionType

from ..records import record_fields
from .expressions import Expressions, element, item_type
from .values import POINTERS, Unsupported, Value, base_of, c_type, converted, unboxed

_PRELUDE = Path(__file__).with_name("prelude.h")
_FOR_BYTECODE, _FOR_MACHINE_CODE = "intbayes.kernels.objects", f"{__package__}.objects"


def is_step(function: FunctionType) -> bool:
    """A step is called by other machine code, and any other kernel by MicroPython."""
    names = list(inspect.signature(function).parameters)
    return [*names[:2], *names[3:]] == ["plan", "work", "x"]


def translate(kernel: FunctionType, settings: Mapping[str, int]) -> str:
    """Return C in which `entry` is the kernel. `settings` replace constants of the same names."""
    program = _Program(settings)
    name = program.add(kernel)
    kinds = _Function(program, kernel).parameter_types
    if kinds == ["int", "int", "Slots"]:  # it takes the arguments as they come
        head, passed = "word count, word keywords, word *given", ["count", "keywords", "given"]
    elif is_step(kernel):
        head = f"obj plan, {POINTERS['Words']}work, obj data, obj x"
        passed = ["plan", "work", unboxed("data", kinds[2]).code, "x"]
    else:
        head = "word count, word keywords, obj *given"
        passed = [unboxed(f"given[{at}]", kind).code for at, kind in enumerate(kinds)]
    result = Value(f"{name}(self, {', '.join(passed)})", _Function(program, kernel).result_type)
    defines = "".join(f"#define {name} {value:d}\n" for name, value in settings.items())
    entry = f"obj entry(obj self, {head}) {{ return {converted(result, 'object')}; }}\n"
    return defines + _PRELUDE.read_text() + "\n".join(program.functions.values()) + entry


def _type_of(annotation: ast.expr | None) -> str:
    if annotation is None:
        raise Unsupported("a parameter or result without an annotation")
    return ast.unparse(annotation).strip("'").removesuffix(" | None")


class _Program:
    def __init__(self, settings: Mapping[str, int]) -> None:
        self.settings = settings
        self.functions: dict[str, str] = {}  # each after those that it calls

    def add(self, function: FunctionType) -> str:
        name = f"{function.__module__.rpartition('.')[2]}_{function.__name__}"
        if name not in self.functions:
            self.functions[name] = _Function(self, function).definition(name)
        return name


class _Function(Expressions):
    def __init__(self, program: _Program, function: FunctionType) -> None:
        self._program, self._function = program, function
        tree = ast.parse(inspect.getsource(function)).body[0]
        assert isinstance(tree, ast.FunctionDef)
        self._tree = tree
        if tree.decorator_list or tree.args.defaults or tree.args.vararg or tree.args.kwonlyargs:
            raise Unsupported(f"{function.__name__}: a decorator, or parameters that may vary")
        self._locals = {each.arg: _type_of(each.annotation) for each in tree.args.args}
        self.parameter_types = list(self._locals.values())
        self.result_type = _type_of(tree.returns)
        self.is_macro = ast.unparse(tree.body[0]) == "..."

    def definition(self, name: str) -> str:
        body = self._block(self._tree.body) + " return NONE;" * (self.result_type == "None")
        declared = [f"{c_type(kind)} {local}_" for local, kind in self._locals.items()]
        count = len(self.parameter_types)
        parameters = ", ".join(["obj self", *declared[:count]])
        variables = "".join(f"{variable}; " for variable in declared[count:])
        return f"HELPER {c_type(self.result_type)} {name}({parameters}) {{\n{variables}{body}}}\n"

    def is_local(self, name: str) -> bool:
        return name in self._locals

    def named(self, name: str) -> Value:
        if name in self._locals:
            return Value(f"{name}_", self._locals[name])
        number = self._program.settings.get(name, self._function.__globals__.get(name))
        if not isinstance(number, int):
            raise Unsupported(f"the name `{name}`, which is neither a local nor an int")
        return Value(f"((word){number:d}LL)", "int")

    def field(self, record: str, name: str) -> tuple[int, str]:
        for index, (field, kind) in enumerate(record_fields().get(record, {}).items()):
            if field == name:
                return index, kind.removesuffix(" | None")
        raise Unsupported(f"the attribute `{name}` of a value of type {record}")

    def called(self, name: str, arguments: list[Value]) -> Value:
        function = self._function.__globals__.get(name)
        if not isinstance(function, FunctionType):
            raise Unsupported(f"this call of `{name}`")
        if function.__module__ == _FOR_BYTECODE:
            function = getattr(importlib.import_module(_FOR_MACHINE_CODE), name)
        callee = _Function(self._program, function)
        if len(arguments) != len(callee.parameter_types):
            raise Unsupported(f"a call of `{name}` with {len(arguments)} arguments")
        passed = list(map(converted, arguments, callee.parameter_types))
        for kind in *callee.parameter_types, callee.result_type:
            if base_of(kind) and base_of(kind) not in passed:
                raise Unsupported(f"a call of `{name}` with an index but not its array")
        if not callee.is_macro:
            name, passed = self._program.add(function), ["self", *passed]
        return Value(f"{name}({', '.join(passed)})", callee.result_type)

    def _block(self, statements: list[ast.stmt]) -> str:
        lines: list[str] = []
        for statement in statements:
            try:
                lines += self._statement(statement)
            except Unsupported as error:
                if len(error.args) == 1:
                    code = self._function.__code__
                    line = code.co_firstlineno + statement.lineno - 1
                    error.args = f"{code.co_filename}, line {line}", f"cannot compile {error}"
                raise
        return "".join(f"{line}\n" for line in lines)

    def _statement(self, node: ast.stmt) -> Iterator[str]:
        match node:
            case ast.Expr(ast.Constant(str())):
                pass
            case ast.Expr(ast.Call() as call):
                yield f"{self.value(call).code};"
            case ast.AnnAssign(ast.Name(name) as target, annotation, ast.expr() as value):
                if self._locals.setdefault(name, _type_of(annotation)) != _type_of(annotation):
                    raise Unsupported(f"a second type for `{name}`")
                yield self._store(target, self.value(value))
            case ast.Assign([target], value):
                yield self._store(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                result = self.operation(self.value(target), operator, self.value(value))
                yield self._store(target, result)
            case ast.If(test, body, orelse):
                yield f"if {self.truth(test)} {{\n{self._block(body)}}}"
                yield f"else {{\n{self._block(orelse)}}}"
            case ast.While(test, body, []):
                yield f"while {self.truth(test)} {{\n{self._block(body)}}}"
            case ast.For(ast.Name() as target, ast.Call(ast.Name("range"), limits, []), body, []):
                yield self._loop(target, [self.value(limit) for limit in limits], body)
            case ast.Break() | ast.Continue():
                yield f"{ast.unparse(node)};"
            case ast.Return(value):
                result = self.value(value or ast.Constant(None))
                yield f"return {converted(result, self.result_type)};"
            case _:
                raise Unsupported(f"the statement `{ast.unparse(node).splitlines()[0]}`")

    def _loop(self, target: ast.Name, limits: list[Value], body: list[ast.stmt]) -> str:
        zero, one = Value("0", "int"), Value("1", "int")
        start, stop, step = ([zero] * (len(limits) == 1) + limits + [one])[:3]
        if step.code.startswith("(-"):
            raise Unsupported("a range that counts down")
        kind = start.type if base_of(start.type) else "int"
        setup = (
            f"{c_type(kind)} i = {converted(start, kind)}; "
            f"{c_type(kind)} end = {converted(stop, kind)}; word step = {converted(step, 'int')};"
        )
        inside = self._store(target, Value("i", kind)) + self._block(body)
        return f"{{ {setup}\nfor (; i < end; i += step) {{\n{inside}}} }}"

    def _store(self, target: ast.expr, value: Value) -> str:
        match target:
            case ast.Name(name):  # a local keeps the type of its first value
                return f"{name}_ = {converted(value, self._locals.setdefault(name, value.type))};"
            case ast.Subscript(container, index):
                items, at = self.value(container), self.value(index)
                if items.type in POINTERS:
                    return f"{element(items, at)} = {converted(value, 'int')};"
                item_type(items)
                place = f"SLOT(ITEMS({items.code}), {converted(at, 'int')})"
                return f"{place} = {converted(value, 'object')};"
        raise Unsupported(f"assigning to `{ast.unparse(target)}`")
