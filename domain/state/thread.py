"""What an account remembers of its thread. Arriving leads and negotiations both write it."""

from ceosim.domain.state.business import Business
from ceosim.domain.state.customer import Account, Sender, ThreadType
from ceosim.engine.kernels.compiled import inlined


@inlined
def open_thread(account: Account, thread_id: int, thread_type: int, business: Business) -> None:
    """Give an account a new thread, with no message yet."""
    account.thread_id, account.thread_type, account.thread_day = thread_id, thread_type, business.day
    account.last_turn, account.last_sender = -1, Sender.NOBODY.value
    business.last_thread_id = thread_id


@inlined
def threatens_to_leave(account: Account) -> bool:
    """Whether an account has a thread open about leaving."""
    return account.thread_id != 0 and account.thread_type == ThreadType.CHURN_PREVENTION


@inlined
def add_message(account: Account, sender: int, day: int) -> None:
    """Note a message in an account's open thread."""
    account.previous_sender, account.previous_day = account.last_sender, account.last_day
    account.last_sender, account.last_day = sender, day
    account.last_turn += 1
