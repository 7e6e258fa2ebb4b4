// Plays all three games against a bot, and prints each as seat 0 saw it.
//
//     make capi
//     export PKG_CONFIG_PATH=build/capi/lib/pkgconfig
//     cc examples/play.c $(pkg-config --cflags --libs wingbeat-static) -o build/play
//     build/play 7 mcts:iterations=200

#include <stdio.h>
#include <stdlib.h>
#include <wingbeat.h>

static void check(wb_status status) {
    if (status != WB_OK) {
        fprintf(stderr, "error: %s\n", wb_last_error());
        exit(EXIT_FAILURE);
    }
}

// Our own player takes the legal actions in rotation. Put a better one here.
static int32_t choose(const wb_state *state, uint64_t play) {
    int32_t legal[256];
    size_t count;
    check(wb_state_legal_actions(state, legal, sizeof legal / sizeof *legal, &count));
    return legal[play % count];
}

// For output of unknown length: ask for the size, then for the text.
static void print_events(const wb_match *table, int32_t seat) {
    size_t size;
    wb_status status = wb_match_events(table, seat, 0, NULL, 0, &size);
    if (status != WB_SHORT_BUFFER) check(status);
    char *events = malloc(size);
    check(wb_match_events(table, seat, 0, events, size, &size));
    printf("%s\n", events);
    free(events);
}

static void print_scores(const char *name, const wb_state *state) {
    int32_t scores[8];
    size_t count;
    check(wb_state_scores(state, scores, sizeof scores / sizeof *scores, &count));
    printf("%s ends with scores", name);
    for (size_t seat = 0; seat < count; seat++) printf(" %d", (int)scores[seat]);
    printf("\n");
}

static void play_game(const char *name, const char *options, uint64_t seed, const char *bot) {
    wb_game *game;
    wb_match *table;
    check(wb_game_new(name, options, &game));
    check(wb_match_new(game, seed, false, &table));
    wb_game_free(game);  // The match does not need this handle.

    int32_t seat = 0;
    for (uint64_t play = 0; seat != WB_TERMINAL; play++) {
        wb_state *state;
        check(wb_match_state(table, &state));
        check(wb_state_current_player(state, &seat));
        if (seat == WB_TERMINAL) {
            print_events(table, 0);
            print_scores(name, state);
        } else if (seat == 0) {
            check(wb_match_play_id(table, choose(state, play), seat));
        } else {
            int32_t action;
            check(wb_bot_step(bot, state, seed + play, &action));
            check(wb_match_play_id(table, action, seat));
        }
        wb_state_free(state);
    }
    wb_match_free(table);
}

int main(int argc, char **argv) {
    char *rest = NULL;
    uint64_t seed = argc > 1 ? strtoull(argv[1], &rest, 10) : 7;
    const char *bot = argc > 2 ? argv[2] : "mcts:iterations=200";
    if (argc > 3 || (rest && (*rest || rest == argv[1]))) {
        fprintf(stderr, "usage: %s [SEED [BOT]]\n", argv[0]);
        return 2;
    }
    play_game("ducks", "{\"setup\": \"random\"}", seed, bot);
    play_game("seeds", "{}", seed, bot);
    play_game("flockers", "{\"players\": 3}", seed, bot);
    return 0;
}
