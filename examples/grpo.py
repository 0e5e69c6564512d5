"""Train a language model on mid-game situations with TRL's GRPO trainer. It needs the `trl` extra.

    python examples/grpo.py MODEL runs/grpo --updates 100

The model's chat template must be one whose tool calls TRL can read. docs/trainers.md has more.
"""

from pathlib import Path

import cyclopts
from datasets import Dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

from ceosim.api import Situation, TextEnvironment


class Company:
    """One rollout's game. TRL resets it with a row of the data set, calls its tools, and then asks for its reward."""

    def __init__(self, schemas, options):
        self._game = TextEnvironment(**options)
        for schema in schemas:
            setattr(self, schema["function"]["name"], Tool(schema, self._take_turn))

    def reset(self, seed, held_out, **_):
        """The same row gives the same world, so the rollouts of a group share their luck."""
        self._reward, self._done = 0.0, False
        return self._game.reset(Situation(seed=seed, held_out=held_out)).messages[-1]["content"]

    def get_reward(self):
        """A rollout that stops early is abandoned. Otherwise it would pay to stall before a losing week."""
        self._reward += self._game.abandon().reward
        self._done = True
        return self._reward

    def _take_turn(self, call):
        if self._done:
            return "The game is over. Call no more tools."
        step = self._game.step(call)
        self._reward += step.reward
        self._done = step.done
        return "\n\n".join(message["content"] for message in step.messages)


class Tool(dict):
    """A tool's schema that can also be called. Given a plain function, TRL would show a schema of its own making."""

    def __init__(self, schema, take_turn):
        super().__init__(schema)
        self.__name__, self._take_turn = schema["function"]["name"], take_turn

    def __call__(self, /, **arguments):
        return self._take_turn({"name": self.__name__, "arguments": arguments})


def build_trainer(model, tokenizer, config, tools=None, situations=1000, **options):
    """A trainer for a `TextEnvironment` of these options. If `tools` names some, the model is offered only those."""
    opening = TextEnvironment(**options).reset(seed=0)
    schemas = {schema["function"]["name"]: schema for schema in opening.tools}
    offered = {name: schemas[name] for name in tools or schemas}
    # TRL takes the tools' names from a class's functions, and the tools themselves from its instance.
    with_tools = type("Company", (Company,), dict.fromkeys(offered, lambda self: None))
    prompt = [opening.messages[0], {"role": "user", "content": ""}]  # TRL adds what `reset` returns

    def rows(count, held_out):
        return Dataset.from_list([{"prompt": prompt, "seed": seed, "held_out": held_out} for seed in range(count)])

    return GRPOTrainer(
        model=model,
        processing_class=tokenizer,
        args=config,
        train_dataset=rows(situations, held_out=False),
        eval_dataset=rows(max(1, situations // 50), held_out=True),
        environment_factory=lambda: with_tools(offered.values(), options),
    )


def main(
    model: str,
    out: Path,
    *,
    updates: int = 100,
    group: int = 8,
    weeks: int = 1,
    tokens: int = 2048,
    tools: list[str] | None = None,
    cpu: bool = False,
):
    """Train MODEL, a name or a folder, and save it in OUT. A rollout may have so many tokens, answers included."""
    config = GRPOConfig(
        output_dir=str(out),
        max_steps=updates,
        num_generations=group,
        per_device_train_batch_size=1,
        gradient_accumulation_steps=group,
        per_device_eval_batch_size=group,
        max_completion_length=tokens,
        use_cpu=cpu,
        bf16=not cpu,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    trainer = build_trainer(model, AutoTokenizer.from_pretrained(model), config, tools, weeks=weeks, reward="advantage")
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    cyclopts.run(main)
