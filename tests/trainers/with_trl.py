"""The GRPO example through the real trainer, with a tiny random model whose replies are scripted."""

import json
import runpy
from pathlib import Path

import pytest
import torch
from scripted_turns import END_WEEK, QUERY, played_directly, set_price
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from trl import GRPOConfig
from trl.chat_template_utils import qwen2_5_chat_template

from ceosim.api import Situation

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples/grpo.py"))
OPTIONS = {"weeks": 1, "reward": "advantage"}


@pytest.fixture
def tokenizer():
    """One that can spell anything, and keeps the game's prompt short."""
    bytewise = Tokenizer(models.BPE())
    bytewise.pre_tokenizer, bytewise.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    opening, *_ = played_directly(Situation(), [], **OPTIONS)
    learner = trainers.BpeTrainer(vocab_size=1000, initial_alphabet=pre_tokenizers.ByteLevel.alphabet())
    bytewise.train_from_iterator([json.dumps([opening.messages, opening.tools])], learner)
    special = {"bos_token": "<|im_start|>", "eos_token": "<|im_end|>", "pad_token": "<|pad|>"}
    return PreTrainedTokenizerFast(tokenizer_object=bytewise, chat_template=qwen2_5_chat_template, **special)


@pytest.fixture
def model(tokenizer):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    ends = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id}
    return LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=32_768, **sizes, **ends))


def script(model, tokenizer, batches):
    """Have each generation give the next batch of replies. Returns a list that gets the texts that they followed."""
    shown = []

    def generate(input_ids, **_):
        shown.append([text.replace(tokenizer.pad_token, "") for text in tokenizer.batch_decode(input_ids)])
        texts = [
            (reply if isinstance(reply, str) else f"<tool_call>\n{json.dumps(reply)}\n</tool_call>") + "<|im_end|>"
            for reply in batches.pop(0)
        ]
        replies = tokenizer(texts, padding=True, padding_side="right", return_tensors="pt")["input_ids"]
        return torch.cat([input_ids, replies], dim=1)

    model.generate = generate
    return shown


def test_an_update_learns_from_the_games_own_prompts_and_rewards(model, tokenizer, tmp_path):
    rollouts = [[set_price(9), END_WEEK], [set_price(9), END_WEEK], [set_price(30), END_WEEK], [QUERY]]
    batches = [[turns[0] for turns in rollouts], [END_WEEK] * 3 + ["I give up."], [END_WEEK, "Done.", "Done."], ["Oh."]]
    shown = script(model, tokenizer, batches)
    sizes = {"num_generations": 4, "per_device_train_batch_size": 4, "max_completion_length": 8000}
    config = GRPOConfig(
        tmp_path, max_steps=1, use_cpu=True, bf16=False, save_strategy="no", report_to="none", logging_steps=1, **sizes
    )
    trainer = EXAMPLE["build_trainer"](model, tokenizer, config, situations=1, **OPTIONS)
    before = model.lm_head.weight.detach().clone()
    trainer.train()

    played = [played_directly(Situation(), turns, **OPTIONS) for turns in rollouts]
    opening, totals = played[0][0], [total for *_, total in played]
    tools = sorted(opening.tools, key=lambda tool: tool["function"]["name"])
    prompt = tokenizer.apply_chat_template(opening.messages, tools, tokenize=False, add_generation_prompt=True)
    assert shown[0] == [prompt] * 4
    assert all(steps[0].messages[0]["content"] in text for (_, steps, _), text in zip(played, shown[1], strict=True))
    assert "The game is over" in shown[3][0] and not batches
    assert [company.get_reward() for company in trainer.environments] == totals
    assert totals[0] == totals[1] != totals[2] and totals[3] == min(totals) < 0
    assert trainer.state.log_history[0]["reward"] == pytest.approx(sum(totals) / 4)
    assert not torch.equal(before, model.lm_head.weight)
    assert [row["held_out"] for row in (*trainer.train_dataset, *trainer.eval_dataset)] == [False, True]


def test_the_command_trains_and_saves_a_model_that_writes_noise(model, tokenizer, tmp_path):
    model.save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    options = {"updates": 2, "group": 2, "tokens": 8, "tools": ["next_week"], "cpu": True}
    EXAMPLE["main"](str(tmp_path / "model"), tmp_path / "out", **options)
    assert LlamaForCausalLM.from_pretrained(tmp_path / "out").config.hidden_size == 8
