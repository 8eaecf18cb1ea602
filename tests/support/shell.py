"""The far end of `Stack.run`: a line of JSON in, a line of JSON out. Every model is imported."""

import ast
import json
import sys
import traceback
from contextlib import redirect_stdout

import django
from django.apps import apps
from django.db import close_old_connections


def evaluate(code, names):
    module = ast.parse(code)
    last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
    exec(compile(module, "<stack.run>", "exec"), names)
    return eval(compile(ast.Expression(last.value), "<stack.run>", "eval"), names) if last else None


if __name__ == "__main__":
    django.setup()
    names = {model.__name__: model for model in apps.get_models()}
    for line in sys.stdin:
        code, values = json.loads(line)
        names.update(values)
        close_old_connections()  # A test may have restarted the database.
        try:
            with redirect_stdout(sys.stderr):
                answer = [None, evaluate(code, names)]
        except Exception:
            answer = [traceback.format_exc(), None]
        print(json.dumps(answer, default=str), flush=True)
