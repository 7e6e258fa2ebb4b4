// For a leak and address checker: frees handles in every order, fills buffers of the exact size, and
// fails on a thread. With an argument it leaks a handle, to show that the checker sees one.

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <wingbeat.h>

// Asks for an output's size, and then has it written to a heap block of just that size.
#define FILL(type, function, ...)                                            \
    do {                                                                     \
        size_t size;                                                         \
        assert(function(__VA_ARGS__, NULL, 0, &size) == WB_SHORT_BUFFER);    \
        type *block = malloc(size * sizeof(type));                           \
        assert(function(__VA_ARGS__, block, size, &size) == WB_OK);          \
        free(block);                                                         \
    } while (0)

// Frees a game, a state, a match and a state from that match in this order, using those left.
static void free_in_order(const char *name, const int order[4]) {
    wb_game *game;
    wb_state *state, *copy;
    wb_match *table;
    assert(wb_game_new(name, "{}", &game) == WB_OK);
    assert(wb_state_new(game, 1, false, &state) == WB_OK);
    assert(wb_match_from_state(state, &table) == WB_OK);
    assert(wb_match_state(table, &copy) == WB_OK);
    for (int step = 0; step < 4; step++) {
        if (order[0] == step) wb_game_free(game), game = NULL;
        if (order[1] == step) wb_state_free(state), state = NULL;
        if (order[2] == step) wb_match_free(table), table = NULL;
        if (order[3] == step) wb_state_free(copy), copy = NULL;
        if (game) FILL(char, wb_game_options, game);
        if (state) FILL(int32_t, wb_state_legal_actions, state);
        if (state) FILL(uint8_t, wb_state_observation, state, 0);
        if (table) FILL(char, wb_match_to_json, table);
        if (copy) FILL(double, wb_state_returns, copy);
        if (copy) FILL(char, wb_state_view, copy, 1);
    }
}

static void *fail(void *unused) {
    wb_state *state = NULL;
    assert(wb_game_new("ducks", "{}", NULL) == WB_NULL_POINTER);
    assert(wb_state_from_json("{", &state) == WB_BAD_FORMAT && state == NULL);
    assert(strstr(wb_last_error(), "cut short"));
    return unused;
}

static void *leak(void *unused) {
    wb_game *game;
    assert(wb_game_new("seeds", "{}", &game) == WB_OK);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    const char *names[] = {"ducks", "seeds", "flockers"};
    for (int digits = 0; digits < 256; digits++) {
        int order[] = {digits & 3, digits >> 2 & 3, digits >> 4 & 3, digits >> 6};
        if ((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) != 15) continue;
        for (int game = 0; game < 3; game++) free_in_order(names[game], order);
    }
    wb_game_free(NULL);
    wb_state_free(NULL);
    wb_match_free(NULL);

    pthread_t thread;
    assert(pthread_create(&thread, NULL, argc > 1 ? leak : fail, NULL) == 0);
    assert(pthread_join(thread, NULL) == 0);
    return 0;
}
