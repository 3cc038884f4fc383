"""The limits on what the agent may do without a person."""

import playhead

REFUND_LIMIT_EUR = 150


def refund_objection(order_id: str, amount_eur: int) -> str | None:
    """Why the agent may not make this refund, or None if it may."""
    allowed = amount_eur <= REFUND_LIMIT_EUR
    reason = f"€{amount_eur} is {'within' if allowed else 'above'} the agent's limit of €{REFUND_LIMIT_EUR}."
    playhead.record_policy_check(
        "refund_limit", subject={"order_id": order_id, "amount_eur": amount_eur}, allowed=allowed, reason=reason
    )
    return None if allowed else reason
