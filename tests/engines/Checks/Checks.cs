using System;
using System.Text.Json;
using Wingbeat;

/// <summary>Prints what each call gives, as JSON, for Python to compare with its own.</summary>
internal static class Checks
{
    private static void Main(string[] arguments)
    {
        using var game = new Game("flockers", "{\"players\": 3}");
        using var match = new Match(game, 5);
        var bot = new Bot("expert:level=4");
        match.Play(bot.Step(match.GetState(), 1), 0);
        match.Players = "[\"N\u00f8rth\", \"human\", \"greedy\"]";
        match.NoteHint(match.GetState().ActionToString(match.GetState().LegalActions()[0]), 0);
        match.Play(match.GetState().LegalActions()[0], 0, match.Revision(0));
        match.Undo();
        match.Save(arguments[0]);
        using Match loaded = Match.Load(arguments[0]).Clone();
        using State state = State.FromJson(Match.FromJson(loaded.ToJson()).GetState().ToJson());
        string first = state.ActionToString(state.LegalActions()[0]);
        State stepped = state.Clone(), chance = game.NewInitialState(0, explicitChance: true), freed = state.Clone();
        stepped.ApplyAction(state.StringToAction(first));
        freed.Dispose();
        using Network network = Network.Load(arguments[1]), copy = new Network(System.IO.File.ReadAllBytes(arguments[1]));
        using Thinking thinking = copy.Think(state, 4, "simulations=300");
        while (!thinking.Run(0)) { }
        // Whatever was not disposed of is freed here, and must not take the rest with it.
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine(JsonSerializer.Serialize(new
        {
            facts = new object[] { Game.Version, state.GetGame().Name, game.NumPlayers, game.NumDistinctActions, game.MaxChanceOutcomes, game.ObservationSize },
            json = Array.ConvertAll(new[] { game.Options, game.Components(), loaded.Moves(0), loaded.Preview(first, 0), loaded.View(1), loaded.Events(2, 3), state.Determinize(1, 9).View(0), bot.Analyze(state, 2), loaded.Players, loaded.Review(bot, 0), network.Analyze(state, 2) }, text => JsonDocument.Parse(text)),
            numbers = new object[] { loaded.Revision(0), loaded.Revision(), loaded.Undos(), stepped.Key(), stepped.SamePosition(state), state.IsTerminal, state.IsTruncated, state.Winners(), state.Returns(), chance.ChanceProbabilities() },
            bytes = new[] { state.Observation(1), state.LegalActionsMask() },
            network = new[] { thinking.Best(), network.Step(state, 4, "simulations=0") },
            svg = new[] { state.ToSvg(1), loaded.ToSvg(1, narrow: true) },
            hints = loaded.Hints(),
            simulated = JsonDocument.Parse(game.Simulate(50, "greedy", 4)),
            refusals = Array.ConvertAll(new Action[]
            {
                () => loaded.Play("fly away", 0),
                () => loaded.Play(first, 1),
                () => loaded.Play(first, 0, 0),
                () => loaded.Play(first, -2),
                () => loaded.Play(first + "\0"),
                () => state.ApplyAction(null),
                () => Match.FromJson("{"),
                () => new Bot("\u00e9").Step(state, 0),
                () => freed.Scores(),
                () => loaded.Play(first, null),
                () => loaded.Moves(),
                () => loaded.Determinize(1, 0),
            }, Refusal),
        }));
    }

    private static string Refusal(Action call)
    {
        try
        {
            call();
            return "none";
        }
        catch (WingbeatException error)
        {
            return error.Code;
        }
        catch (ObjectDisposedException)
        {
            return "disposed";
        }
    }
}
