"""What if, and runs side by side.

`question` is what is asked, `asking` the card in which that is done, and `answer` what the futures said, in the
sentences of `wording` and the charts of `fan`. `keeping` saves a branch, and `compare` is the page of several runs.
"""

from ceosim.api.app.whatif import compare as compare
from ceosim.api.app.whatif import page as page
