"""A validator in words."""

from playhead._render.labels import counted
from playhead_server.analysis.validators.evidence import Validator
from playhead_server.analysis.validators.values import shown


def describe(validator: Validator) -> str:
    case = ", ignoring case" * bool(validator.get("ignore_case"))
    match validator["type"]:
        case "output_contains":
            return f"The output contains {shown(validator['value'])}{case}."
        case "output_lacks":
            return f"The output does not contain {shown(validator['value'])}{case}."
        case "output_matches":
            return f"The output matches /{validator['pattern']}/."
        case "tool_called":
            return f"The agent calls {call_in_words(validator)}."
        case "tool_not_called":
            return f"The agent does not call {call_in_words(validator)}."
        case "no_error":
            return "No step fails."
        case "state_equals":
            return f"The state's {validator['path']} is {shown(validator['value'])}."
        case "max_cost":
            return f"It costs at most {dollars(validator['usd'])}."
        case "max_steps":
            return f"It takes at most {counted(validator['count'], 'step')}."
        case "all":
            return " ".join(map(describe, validator["of"]))
    return _other_than_a_predicate(validator)


def _other_than_a_predicate(validator: Validator) -> str:
    if validator["type"] == "command":
        return "A test command passes" + (f": {words}" if (words := validator.get("description")) else ".")
    if validator["type"] == "judge":
        criteria = f" Criteria: {validator['criteria']}" if validator.get("criteria") else ""
        return f"A model judges it ({validator['model']} at {validator['upstream']}), which is probabilistic.{criteria}"
    return "A person gives a verdict."


def call_in_words(predicate: Validator) -> str:
    return str(predicate["name"]) + (f" with {shown(predicate['arguments'])}" if predicate.get("arguments") else "")


def dollars(amount: float) -> str:
    whole, fraction = f"{amount:,.9f}".split(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"
