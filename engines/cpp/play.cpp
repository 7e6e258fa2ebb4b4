// Plays each game against a bot that thinks in slices, as a frame loop would.

#include <wingbeat.h>

#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

void check(wb_status status) {
    if (status != WB_OK) {
        throw std::runtime_error(std::string(wb_last_error_code()) + ": " + wb_last_error());
    }
}

// Calls a function that gives one value.
template <class T, class Call, class... Arguments>
T get(Call call, Arguments... arguments) {
    T result{};
    check(call(arguments..., &result));
    return result;
}

// Calls a function that gives a handle, which then frees itself.
template <class T, class Call, class... Arguments>
std::unique_ptr<T, void (*)(T *)> own(void (*release)(T *), Call call, Arguments... arguments) {
    return {get<T *>(call, arguments...), release};
}

// Calls a function that gives a list or a string, first for its size.
template <class T, class Call, class... Arguments>
std::vector<T> list(Call call, Arguments... arguments) {
    size_t needed = 0;
    call(arguments..., nullptr, 0, &needed);
    std::vector<T> items(needed);
    check(call(arguments..., items.data(), items.size(), &needed));
    return items;
}

int32_t think(const char *bot, const wb_state *state, uint64_t seed) {
    auto thinking = own(wb_thinking_free, wb_bot_think, bot, state, seed);
    while (!get<bool>(wb_thinking_run, thinking.get(), 0.004)) {
        // Draw a frame here.
    }
    return get<int32_t>(wb_thinking_best, thinking.get());
}

void run(const char *name, const char *options, const char *bot, uint64_t seed) {
    auto game = own(wb_game_free, wb_game_new, name, options);
    auto match = own(wb_match_free, wb_match_new, game.get(), seed, false);
    auto state = own(wb_state_free, wb_match_state, match.get());
    int32_t seat = 0;
    for (uint64_t play = 0; (seat = get<int32_t>(wb_state_current_player, state.get())) >= 0; play++) {
        auto legal = list<int32_t>(wb_state_legal_actions, state.get());
        int32_t action = seat == 0 ? legal[play % legal.size()] : think(bot, state.get(), seed + play);
        auto text = list<char>(wb_state_action_to_string, state.get(), action);
        check(wb_match_play_at(match.get(), text.data(), seat, get<uint64_t>(wb_match_revision, match.get(), seat)));
        state = own(wb_state_free, wb_match_state, match.get());
    }
    std::cout << list<char>(wb_match_events_with_effects, match.get(), 0, size_t{0}).data() << '\n';
    std::cout << name << " ends with scores";
    for (int32_t score : list<int32_t>(wb_state_scores, state.get())) {
        std::cout << ' ' << score;
    }
    std::cout << '\n';
}

}  // namespace

int main(int count, char **arguments) try {
    uint64_t seed = count > 1 ? std::stoull(arguments[1]) : 7;
    const char *bot = count > 2 ? arguments[2] : "expert";
    run("ducks", R"({"setup": "random"})", bot, seed);
    run("seeds", "{}", bot, seed);
    run("flockers", R"({"players": 3})", bot, seed);
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
