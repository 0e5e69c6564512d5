"""A Gymnasium loop, with a fixed policy where yours would go: python examples/gymnasium_loop.py"""

import gymnasium
import numpy as np

env = gymnasium.make("ceosim.api.gym:CeoBench-v0", step_days=7, days=140)
positions = {
    "price.A": -0.3,
    "model_tier.A": -0.4,
    "quota.A": -0.25,
    "development.S1": 0.7,
    "content_marketing.S1": 0.6,
}
action = np.array([positions.get(lever, -1) for lever in env.unwrapped.levers], dtype=np.float32)

observation, info = env.reset(seed=42)
profit, ended = 0.0, False
while not ended:
    observation, reward, ended, _, info = env.step(action)
    profit += reward

print(f"Profit: ${profit:,.2f}")
print(f"Cash on day {observation['day'][0]:.0f}: ${observation['cash'][0]:,.2f}")
