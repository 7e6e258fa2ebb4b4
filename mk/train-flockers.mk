# make train-flockers: remakes the weights of the Flockers expert by self-play, on one core. The
# same source always writes the same file.

.PHONY: train-flockers
train-flockers:
	cargo run --release --features train --example train_flockers
