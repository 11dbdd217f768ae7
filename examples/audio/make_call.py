"""Write sw01002.wav beside this script: a synthetic two-sided call for the transcript that is there."""

from pathlib import Path

import numpy as np
import soundfile

from conventions.audio.synthetic import RATE, noise, speech, voice

SECONDS = 14

a = speech(SECONDS, [(0.5, 3.0), (8.0, 9.0), (11.0, 13.5)])
a[round(3.46 * RATE) : round(3.54 * RATE)] += noise(0.08, level=-30)  # a click
b = voice(SECONDS, [(4.2, 7.0)], seed=2)
echo = np.roll(b, RATE // 20) / 5
soundfile.write(Path(__file__).with_name("sw01002.wav"), np.stack([a + echo, b + noise(SECONDS)], 1), RATE)
