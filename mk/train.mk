# make train: remakes the experts' weights by seeded self-play, one game on each core. The same
# source always writes the same files.

TRAINERS := train-ducks train-flockers

.PHONY: train $(TRAINERS)
train:
	$(MAKE) -j2 $(TRAINERS)

$(TRAINERS): train-%:
	cargo run --locked --release --features train --example train_$*
