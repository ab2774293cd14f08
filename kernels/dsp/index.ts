// dsp
