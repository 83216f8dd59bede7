"""Runs a template that anyone may have written.

Jinja's own sandbox keeps it from Python, but not from making text without end. So it gets only the filters and methods
that are listed here, and every operation that can repeat or grow goes through a `Budget`.
"""

import re
import traceback
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from functools import wraps
from typing import Any

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, Undefined, nodes, pass_context
from jinja2.runtime import Context, LoopContext
from jinja2.sandbox import SandboxedEnvironment, safe_range
from jinja2.utils import Namespace
from jinja2.visitor import NodeTransformer

from core.base.errors import UserError
from core.exporters.writers.template.budget import Budget, check_length
from core.exporters.writers.template.quoting import QUOTING

# fmt: off
_FILTERS = (
    "abs", "batch", "capitalize", "center", "count", "d", "default", "dictsort", "first", "float", "format", "groupby",
    "indent", "int", "items", "join", "last", "length", "list", "lower", "map", "max", "min", "reject", "rejectattr",
    "replace", "reverse", "round", "select", "selectattr", "sort", "string", "sum", "title", "trim", "unique", "upper",
    "urlencode",
)
# fmt: on
_MULTIPLYING = {"indent", "join", "replace", "trim"}  # their cost is their value's length times their argument's
_COUNTING = {"batch", "center", "indent", "round"}  # their cost grows with a number
_METHODS = {
    str: {"capitalize", "endswith", "lower", "split", "startswith", "title", "upper"},
    dict: {"get", "items", "keys", "values"},
    tuple: {"grouper", "list"},  # of a group from `groupby`
}
_LARGEST_COUNT = 999
_LONGEST_ARGUMENT = 1_000_000  # of text that is given to a filter or a method
_WIDE_FIELD = re.compile(r"%[-+ #.\d]{0,20}(\*|\d{4}|[-+ #.\d]{20})|%\(")
_MAKING = nodes.List, nodes.Dict, nodes.Tuple, nodes.Concat, nodes.Compare
_OTHER_FILES = nodes.Include, nodes.Import, nodes.FromImport, nodes.Extends, nodes.Block


def render(source: str, record: dict[str, Any]) -> str:
    """A mistake is a `UserError` that gives its line. The lines end as the template's do."""
    environment = _Environment(Budget(record), "\r\n" if "\r\n" in source else "\n")
    try:
        tree = _Metering().visit(environment.parse(source)).set_environment(environment)
        pieces, length = [], 0
        for piece in environment.from_string(tree).generate(record):
            pieces.append(piece)
            length = check_length(length + len(piece))
    except TemplateSyntaxError as error:
        raise UserError(f"line {error.lineno}: {error.message}") from error
    except (UserError, TemplateError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise UserError(_line_of(error) + str(error)[:300]) from error
    except (RecursionError, SyntaxError, MemoryError) as error:  # the last two are Python's, on compiling it
        raise UserError(_line_of(error) + "the template is nested too deeply, or calls itself without end") from error
    return "".join(pieces)


def _line_of(error: BaseException) -> str:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == "<template>"]
    return f"line {lines[-1]}: " if lines else ""


class _Namespace(Namespace):
    def __repr__(self) -> str:
        return "<namespace>"  # what it holds can grow after its length has been taken


class _Environment(SandboxedEnvironment):
    intercepted_binops = frozenset(SandboxedEnvironment.default_binop_table)

    def __init__(self, budget: Budget, line_end: Any) -> None:
        super().__init__(
            undefined=StrictUndefined, optimized=False, keep_trailing_newline=True, newline_sequence=line_end
        )
        self._budget = budget
        self.globals = {"range": safe_range, "dict": dict, "namespace": _Namespace}
        filters = {name: self.filters[name] for name in _FILTERS} | QUOTING
        self.filters = {name: self._metered(name, function) for name, function in filters.items()}
        self.tests = {name: self._metered("", function) for name, function in self.tests.items()}
        # Jinja would work out a filter of constants while compiling, unless it takes the context.
        self.filters[" made"] = pass_context(lambda _, value: budget.made(value))
        self.filters[" written"] = pass_context(lambda _, value: budget.written(value))

    def getattr(self, obj: Any, attribute: str) -> Any:
        self._budget.step()
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        if isinstance(obj, Undefined):
            str(obj)  # raises, saying what is missing
        allowed = any(isinstance(obj, kind) and attribute in names for kind, names in _METHODS.items())
        if allowed or (isinstance(obj, LoopContext | Namespace) and not attribute.startswith("_")):
            return super().getattr(obj, attribute)
        fields = f"; there are: {', '.join(str(key)[:40] for key in list(obj)[:20])}" if isinstance(obj, dict) else ""
        return self.undefined(hint=f"there is no '{attribute[:40]}' here{fields}")

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(argument, str):
            return self.getattr(obj, argument)
        self._budget.step()
        return super().getitem(obj, argument)

    def call(self, context: Context, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        _check_arguments(getattr(function, "__self__", None), *(args if function is dict else ()))
        return self._result(super().call(context, function, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        budget = self._budget
        for count, other in ((left, right), (right, left)):
            if isinstance(count, int):
                budget.made(count)
                if operator == "*" and isinstance(other, str | list | tuple):
                    check_length(budget.length(other) * count)
        if operator == "**" and isinstance(right, int) and right > _LARGEST_COUNT:
            raise UserError("this number is too large")
        if operator == "%" and isinstance(left, str):
            self._check_format(left, right)
        return budget.made(super().call_binop(context, operator, left, right))

    def _metered(self, name: str, function: Any) -> Callable[..., Any]:
        skipped = hasattr(function, "jinja_pass_arg")  # it is given the environment or the context first

        @wraps(function)
        def metered(*args: Any, **kwargs: Any) -> Any:
            value, *others = *args[skipped:], *kwargs.values()
            _check_arguments(value, *others)
            numbers = [abs(each) for each in others if isinstance(each, int)]
            if name in _COUNTING and max(numbers, default=0) > _LARGEST_COUNT:
                raise UserError(f"'{name}' takes numbers up to {_LARGEST_COUNT}")
            if name in _MULTIPLYING:
                count = len(value) if name == "join" else self._budget.length(value)
                check_length((count + 1) * max([0, *numbers, *map(self._budget.length, others)]))
            if name == "format":
                self._check_format(str(value), others)
            if name == "sum" and any(isinstance(each, list | tuple) for each in others):
                raise UserError("'sum' adds only numbers")
            return self._result(function(*args, **kwargs))

        return metered

    def _check_format(self, text: str, values: Any) -> None:
        _check_arguments(text)
        if _WIDE_FIELD.search(text):
            raise UserError(f"a format's fields cannot be named, or wider than {_LARGEST_COUNT}")
        check_length(text.count("%") * _LARGEST_COUNT + self._budget.length(values))

    def _result(self, value: Any) -> Any:
        """What is worked out lazily is listed now, while it can be charged for."""
        if isinstance(value, Iterator | ItemsView | KeysView | ValuesView) and not isinstance(value, LoopContext):
            value = list(map(self._budget.made, value))
        return self._budget.made(value)


def _check_arguments(*values: Any) -> None:
    if any(isinstance(value, str) and len(value) > _LONGEST_ARGUMENT for value in values):
        raise UserError(f"a filter takes text of up to {_LONGEST_ARGUMENT:,} characters")


class _Metering(NodeTransformer):
    """Rewrites a template, so that what the environment does not see is charged for too."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        if isinstance(node, _OTHER_FILES):
            raise TemplateSyntaxError("a template stands alone: it cannot include, import or extend", node.lineno)
        if isinstance(node, nodes.EvalContextModifier) or getattr(node, "dyn_args", None):
            raise TemplateSyntaxError("'autoescape' and '*arguments' cannot be used here", node.lineno)
        node = super().generic_visit(node)
        match node:
            case nodes.Output() | nodes.Concat():
                node.nodes = [_through(" written", each) for each in node.nodes]
            case nodes.For():
                node.body.insert(0, nodes.ExprStmt(_through(" made", nodes.Const(0, lineno=node.lineno))))
                node.body[0].lineno, node.test = node.lineno, node.test and _through(" made", node.test)
            case nodes.Tuple(ctx="store"):
                return node
        is_slice = isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Slice)
        return _through(" made", node) if is_slice or isinstance(node, _MAKING) else node


def _through(name: str, node: nodes.Node) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=node.lineno)
