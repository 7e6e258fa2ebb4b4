// wingbeat: the tabletop games Feed the Ducks, Seeds and Flockers.
//
// Failures. A call returns WB_OK, or else a status, with a message in wb_last_error(). It never
// unwinds. One that fails changes nothing, but for `*needed` on WB_SHORT_BUFFER.
//
// Pointers. Each is valid or NULL, and NULL is refused unless a comment allows it. Strings are UTF-8
// and end with a NUL. The library keeps none of the caller's pointers after a call.
//
// Handles. A call that writes one to `*out` gives it to the caller, who frees it once. Handles do
// not depend on each other, so free them in any order. Use each from one thread at a time.
//
// Output. Strings and lists go to (buffer, capacity, &needed), counted in items, a string's NUL
// included. If they do not fit, the buffer is untouched and the status is WB_SHORT_BUFFER. `buffer`
// may be NULL if `capacity` is 0, to ask for the size.

#ifndef WINGBEAT_H
#define WINGBEAT_H

// cbindgen makes this file from src/bindings/capi/. To change it, run `make capi-header`.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A game's rules and options.
typedef struct wb_game wb_game;

// A game in progress, with no history.
typedef struct wb_state wb_state;

// A state with its history: what a game server holds.
typedef struct wb_match wb_match;

// A bot's decision under way.
typedef struct wb_thinking wb_thinking;

// A small dense network.
typedef struct wb_network wb_network;

// The current player at a chance step.
#define WB_CHANCE -1

// The current player once the game is over.
#define WB_TERMINAL -4

// In place of a seat: a spectator in views and events, and whoever is to move in a play.
#define WB_NO_SEAT -2

// For bindings: a seat that their caller passed as null. In plays, moves and previews it is refused
// in a game with secrets, and otherwise is `WB_NO_SEAT`.
#define WB_NULL_SEAT -3

// How a call went. Later releases may add failures.
typedef enum {
  // It worked.
  WB_OK = 0,
  // The rules do not allow this action now.
  WB_ILLEGAL_ACTION = 1,
  // A game's name, an option, a deck, a bot's spec or a seat is not accepted.
  WB_BAD_OPTION = 2,
  // A save cannot be opened, or a match is too long to save.
  WB_BAD_FORMAT = 3,
  // A file could not be read or written.
  WB_IO_ERROR = 4,
  // A pointer is null.
  WB_NULL_POINTER = 5,
  // A string is not UTF-8.
  WB_BAD_UTF8 = 6,
  // The output needs more room, and `*needed` says how much.
  WB_SHORT_BUFFER = 7,
  // A bug in the library. Free the handles that the call was given.
  WB_INTERNAL_ERROR = 8,
} wb_status;

// Your own network. It is given an observation and a mask by action, and writes a logit for each
// action and a value for each seat, counted from the observer. Both start as 0s. It returns false
// to end the search with a failure, and must not unwind or change the state that is searched.
typedef bool (*wb_evaluate)(void *context,
                            const uint8_t *observation,
                            const bool *mask,
                            float *logits,
                            float *values);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.3.0". Do not free it.
const char *wb_version(void);

// The message of this thread's latest failure, or "" if there has been none. Do not free it. It
// lasts until the thread's next failure, or its end.
const char *wb_last_error(void);

// That failure's code: a word that never changes, such as "illegal", "unreadable", "not_your_turn",
// "game_over" or "stale". It lasts as the message does.
const char *wb_last_error_code(void);

// A bot's action for the seat to move, from that seat's view and the seed alone. The spec is
// "random", "greedy", "perfect", "mcts" or "expert", with any settings, as in "expert:level=7".
wb_status wb_bot_step(const char *spec, const wb_state *state, uint64_t seed, int32_t *out);

// What a searching bot makes of a state, as JSON: each seat's "values", and "actions", each with
// its "action", "text", "probability", "value" and "visits". Every call searches again.
wb_status wb_bot_analyze(const char *spec,
                         const wb_state *state,
                         uint64_t seed,
                         char *buffer,
                         size_t capacity,
                         size_t *needed);

// Starts the decision that `wb_bot_step` would make, to be run in slices. It keeps its own copy of
// the state.
wb_status wb_bot_think(const char *spec, const wb_state *state, uint64_t seed, wb_thinking **out);

// Thinks for about this long on the calling thread, and says whether the bot's budget is spent.
wb_status wb_thinking_run(wb_thinking *thinking, double seconds, bool *out);

// The best action so far.
wb_status wb_thinking_best(const wb_thinking *thinking, int32_t *out);

// Frees a decision, finished or not, or nothing for NULL.
void wb_thinking_free(wb_thinking *thinking);

// The game "ducks", "seeds" or "flockers". Its options are a JSON object: "{}" for the defaults.
wb_status wb_game_new(const char *name, const char *options, wb_game **out);

// Frees a game, or nothing for NULL. Its states and matches live on.
void wb_game_free(wb_game *game);

// The name that `wb_game_new` takes.
wb_status wb_game_name(const wb_game *game, char *buffer, size_t capacity, size_t *needed);

// The options that `wb_game_new` takes, normalised, with defaults filled in.
wb_status wb_game_options(const wb_game *game, char *buffer, size_t capacity, size_t *needed);

// How many seats there are.
wb_status wb_game_num_players(const wb_game *game, int32_t *out);

// Every action's id is below this.
wb_status wb_game_num_distinct_actions(const wb_game *game, int32_t *out);

// Every chance outcome's id is below this.
wb_status wb_game_max_chance_outcomes(const wb_game *game, int32_t *out);

// The length of an observation.
wb_status wb_game_observation_size(const wb_game *game, size_t *out);

// The parts of an observation in order, as a JSON list of {"name", "offset", "shape", "high"}.
wb_status wb_game_observation_layout(const wb_game *game,
                                     char *buffer,
                                     size_t capacity,
                                     size_t *needed);

// Plays many games on this many threads, or on one a core for 0. `bots` has one spec for all seats
// or one a seat, with spaces between them. It gives a JSON object of "games", "steps", "wins" by
// seat, "truncated" and "no_winner", which 512 bytes always hold. Every call plays again.
wb_status wb_simulate(const wb_game *game,
                      uint64_t games,
                      const char *bots,
                      uint64_t seed,
                      size_t threads,
                      char *buffer,
                      size_t capacity,
                      size_t *needed);

// What a picture of the game is made of, as JSON: cells with their coordinates, the ground, or the
// cards by number.
wb_status wb_game_components(const wb_game *game, char *buffer, size_t capacity, size_t *needed);

// The moves that a seat may make now: a JSON list of {"id", "text", "kind"} with each kind's parts.
// With `WB_NO_SEAT` they are the mover's, or the chance outcomes, unless those would show a secret.
wb_status wb_match_moves(const wb_match *table,
                         int32_t seat,
                         char *buffer,
                         size_t capacity,
                         size_t *needed);

// The effects that an action would have, up to the next chance step or secret, as a JSON list.
wb_status wb_match_preview(const wb_match *table,
                           const char *text,
                           int32_t seat,
                           char *buffer,
                           size_t capacity,
                           size_t *needed);

// As `wb_match_events`, and each event also has "effects", which is what it moved and changed, and
// "words", which tell of it in plain sentences.
wb_status wb_match_events_with_effects(const wb_match *table,
                                       int32_t seat,
                                       size_t since,
                                       char *buffer,
                                       size_t capacity,
                                       size_t *needed);

// A number that goes up whenever the seat's pending decision changes, by an undo too. With
// `WB_NO_SEAT` it goes up at every play and undo.
wb_status wb_match_revision(const wb_match *table, int32_t seat, uint64_t *out);

// How many undos there have been. While that stays the same, no event changes.
wb_status wb_match_undos(const wb_match *table, uint64_t *out);

// As `wb_match_play`, but refused with the code "stale" unless this is the seat's revision now.
wb_status wb_match_play_at(wb_match *table, const char *text, int32_t seat, uint64_t revision);

// As `wb_match_play_at`, by id.
wb_status wb_match_play_id_at(wb_match *table, int32_t action, int32_t seat, uint64_t revision);

// `wb_match_view` as an SVG picture. A `narrow` one is laid out for a phone.
wb_status wb_match_svg(const wb_match *table,
                       int32_t seat,
                       bool narrow,
                       char *buffer,
                       size_t capacity,
                       size_t *needed);

// A new match. The seed and `explicit_chance` are as in `wb_state_new`.
wb_status wb_match_new(const wb_game *game, uint64_t seed, bool explicit_chance, wb_match **out);

// A match that starts from a copy of this state, with its dice.
wb_status wb_match_from_state(const wb_state *state, wb_match **out);

// An independent copy, history included.
wb_status wb_match_clone(const wb_match *table, wb_match **out);

// Frees a match, or nothing for NULL.
void wb_match_free(wb_match *table);

// A copy of the state now, as a new handle. Sealed picks that came early are not in it yet.
wb_status wb_match_state(const wb_match *table, wb_state **out);

// A state in which that waiting seat is to move, with its unknowns and the dice dealt afresh, as a
// new handle. This is what to hand a bot.
wb_status wb_match_determinize(const wb_match *table, int32_t seat, uint64_t seed, wb_state **out);

// The seats that may act now: none at a chance step, or when the game is over.
wb_status wb_match_waiting(const wb_match *table, int32_t *buffer, size_t capacity, size_t *needed);

// Plays an action by its text. With a seat, any other seat's move is refused, and the error is
// safe to show that seat. With `WB_NO_SEAT`, it is the mover's action or the chance outcome.
wb_status wb_match_play(wb_match *table, const char *text, int32_t seat);

// As `wb_match_play`, by id.
wb_status wb_match_play_id(wb_match *table, int32_t action, int32_t seat);

// Takes back the last play, the chance after it, and the generator's advance.
wb_status wb_match_undo(wb_match *table);

// As `wb_state_view`, but "legal" also lists the sealed picks that the seat may make early.
wb_status wb_match_view(const wb_match *table,
                        int32_t seat,
                        char *buffer,
                        size_t capacity,
                        size_t *needed);

// The steps from index `since` on, as a seat may know them, or a spectator for `WB_NO_SEAT`: a
// JSON list of {"index", "player", "text"}, with "revealed" on a roll that opens sealed picks.
wb_status wb_match_events(const wb_match *table,
                          int32_t seat,
                          size_t since,
                          char *buffer,
                          size_t capacity,
                          size_t *needed);

// The whole match, secrets and dice included, as versioned JSON.
wb_status wb_match_to_json(const wb_match *table, char *buffer, size_t capacity, size_t *needed);

// Opens a saved match, from this or any earlier release, checking every step.
wb_status wb_match_from_json(const char *json, wb_match **out);

// Writes the match to a file. A failure leaves any old file whole.
wb_status wb_match_save(const wb_match *table, const char *path);

// Opens a match from a file.
wb_status wb_match_load(const char *path, wb_match **out);

// Opens a network from the content of a safetensors file.
wb_status wb_network_new(const uint8_t *bytes, size_t size, wb_network **out);

// Opens a network from a safetensors file.
wb_status wb_network_load(const char *path, wb_network **out);

// Frees a network, or nothing for NULL.
void wb_network_free(wb_network *network);

// A network's action for the seat to move. The settings are its search's, as in
// "simulations=200,method=puct". With "" it runs 64 simulations, and with "simulations=0" it plays
// its likeliest action.
wb_status wb_network_step(const wb_network *network,
                          const char *settings,
                          const wb_state *state,
                          uint64_t seed,
                          int32_t *out);

// Starts the decision that `wb_network_step` would make, to be run in slices.
wb_status wb_network_think(const wb_network *network,
                           const char *settings,
                           const wb_state *state,
                           uint64_t seed,
                           wb_thinking **out);

// What a network makes of a state, as the JSON of `wb_bot_analyze`.
wb_status wb_network_analyze(const wb_network *network,
                             const char *settings,
                             const wb_state *state,
                             uint64_t seed,
                             char *buffer,
                             size_t capacity,
                             size_t *needed);

// As `wb_network_step`, with a search that calls `evaluate` on the calling thread, at most once for
// the root and once a simulation. `context` is passed on to it, and may be NULL.
wb_status wb_search_step(wb_evaluate evaluate,
                         void *context,
                         const char *settings,
                         const wb_state *state,
                         uint64_t seed,
                         int32_t *out);

// What that search makes of a state, as the JSON of `wb_bot_analyze`. Every call searches again.
wb_status wb_search_analyze(wb_evaluate evaluate,
                            void *context,
                            const char *settings,
                            const wb_state *state,
                            uint64_t seed,
                            char *buffer,
                            size_t capacity,
                            size_t *needed);

// Who sits where, as a JSON list, or null if that was never set.
wb_status wb_match_players(const wb_match *table, char *buffer, size_t capacity, size_t *needed);

// Says who sits where: a JSON list with, for each seat, a person's name, "human" or a bot's spec.
wb_status wb_match_set_players(wb_match *table, const char *players);

// By seat, how many hints were noted.
wb_status wb_match_hints(const wb_match *table, int32_t *buffer, size_t capacity, size_t *needed);

// Records that a waiting seat was given this move as a hint. It gives a sentence to show with the
// hint if the move only holds a draw, and otherwise "".
wb_status wb_match_note_hint(wb_match *table,
                             const char *text,
                             int32_t seat,
                             char *buffer,
                             size_t capacity,
                             size_t *needed);

// Judges one seat's decisions, or all for `WB_NO_SEAT`, with the bot of this spec, or the default
// one for "". It gives a JSON list of {"index", "seat", "text", "best", "loss", "verdict",
// "best_words", "chances"}. Every call searches again.
wb_status wb_match_review(const wb_match *table,
                          const char *spec,
                          int32_t seat,
                          char *buffer,
                          size_t capacity,
                          size_t *needed);

// A new game, in which chance resolves by itself from the seed. With `explicit_chance` the seed is
// unused, and the state stops at each chance step for the caller to apply an outcome.
wb_status wb_state_new(const wb_game *game, uint64_t seed, bool explicit_chance, wb_state **out);

// A copy that continues identically, dice included. `explicit_chance` drops the dice.
wb_status wb_state_clone(const wb_state *state, bool explicit_chance, wb_state **out);

// Frees a state, or nothing for NULL.
void wb_state_free(wb_state *state);

// The game being played, as a new handle.
wb_status wb_state_game(const wb_state *state, wb_game **out);

// The seat to move, `WB_CHANCE` or `WB_TERMINAL`.
wb_status wb_state_current_player(const wb_state *state, int32_t *out);

// The mover's actions, ascending; the outcomes at a chance step; none once the game is over.
wb_status wb_state_legal_actions(const wb_state *state,
                                 int32_t *buffer,
                                 size_t capacity,
                                 size_t *needed);

// For each action id, 1 if it is legal and else 0. All are 0 when no seat is to move.
wb_status wb_state_legal_actions_mask(const wb_state *state,
                                      uint8_t *buffer,
                                      size_t capacity,
                                      size_t *needed);

// At a chance step, the probability of each outcome in `wb_state_legal_actions`; else none.
wb_status wb_state_chance_probabilities(const wb_state *state,
                                        double *buffer,
                                        size_t capacity,
                                        size_t *needed);

// Takes an action or a chance outcome, by id.
wb_status wb_state_apply_action(wb_state *state, int32_t action);

// Takes an action or a chance outcome, by text.
wb_status wb_state_apply_text(wb_state *state, const char *text);

// The text of a legal action or outcome.
wb_status wb_state_action_to_string(const wb_state *state,
                                    int32_t action,
                                    char *buffer,
                                    size_t capacity,
                                    size_t *needed);

// The id of a legal action or outcome. Letter case and extra spaces are ignored.
wb_status wb_state_string_to_action(const wb_state *state, const char *text, int32_t *out);

// Whether `max_turns`, and not the rules, has ended the game.
wb_status wb_state_is_truncated(const wb_state *state, bool *out);

// The seats that have won: none until the game is over.
wb_status wb_state_winners(const wb_state *state, int32_t *buffer, size_t capacity, size_t *needed);

// Each seat's return, from -1 to 1: all 0 until the game is over.
wb_status wb_state_returns(const wb_state *state, double *buffer, size_t capacity, size_t *needed);

// Each seat's progress, in the game's natural measure.
wb_status wb_state_scores(const wb_state *state, int32_t *buffer, size_t capacity, size_t *needed);

// A hash of the position, secrets included. It may change between releases.
wb_status wb_state_key(const wb_state *state, uint64_t *out);

// Whether two states have the same game and position. Their dice may differ.
wb_status wb_state_equal(const wb_state *state, const wb_state *other, bool *out);

// What a seat may know, or a spectator for `WB_NO_SEAT`, as JSON.
wb_status wb_state_view(const wb_state *state,
                        int32_t seat,
                        char *buffer,
                        size_t capacity,
                        size_t *needed);

// What a seat may know, or a spectator for `WB_NO_SEAT`, as an SVG picture.
wb_status wb_state_svg(const wb_state *state,
                       int32_t seat,
                       char *buffer,
                       size_t capacity,
                       size_t *needed);

// A seat's view as a flat array, laid out as `wb_game_observation_layout` says.
wb_status wb_state_observation(const wb_state *state,
                               int32_t seat,
                               uint8_t *buffer,
                               size_t capacity,
                               size_t *needed);

// A state drawn evenly from those that give the seat the same view, with new dice or, with
// `explicit_chance`, none.
wb_status wb_state_determinize(const wb_state *state,
                               int32_t seat,
                               uint64_t seed,
                               bool explicit_chance,
                               wb_state **out);

// The whole state, secrets and dice included, as versioned JSON.
wb_status wb_state_to_json(const wb_state *state, char *buffer, size_t capacity, size_t *needed);

// Opens a saved state, from this or any earlier release.
wb_status wb_state_from_json(const char *json, wb_state **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WINGBEAT_H */
