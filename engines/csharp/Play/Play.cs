using System;
using System.Globalization;
using Wingbeat;

/// <summary>Plays each game against a bot that thinks in slices, as a frame loop would.</summary>
internal static class Play
{
    private static int Main(string[] arguments)
    {
        try
        {
            ulong seed = arguments.Length > 0 ? ulong.Parse(arguments[0], CultureInfo.InvariantCulture) : 7;
            var bot = new Bot(arguments.Length > 1 ? arguments[1] : "expert");
            Run("ducks", "{\"setup\": \"random\"}", bot, seed);
            Run("seeds", "{}", bot, seed);
            Run("flockers", "{\"players\": 3}", bot, seed);
            return 0;
        }
        catch (WingbeatException error)
        {
            Console.Error.WriteLine(error.Code + ": " + error.Message);
            return 1;
        }
    }

    private static void Run(string name, string options, Bot bot, ulong seed)
    {
        using (var game = new Game(name, options))
        using (var match = new Match(game, seed))
        {
            for (int play = 0; match.Waiting().Length > 0; play++)
            {
                using (State state = match.GetState())
                {
                    int seat = state.CurrentPlayer;
                    int[] legal = state.LegalActions();
                    int action = seat == 0 ? legal[play % legal.Length] : Think(bot, state, seed + (ulong)play);
                    match.Play(state.ActionToString(action), seat, match.Revision(seat));
                }
            }
            Console.WriteLine(match.Events(0, effects: true));
            using (State end = match.GetState())
            {
                Console.WriteLine(game.Name + " ends with scores " + string.Join(" ", end.Scores()));
            }
        }
    }

    private static int Think(Bot bot, State state, ulong seed)
    {
        using (Thinking thinking = bot.Think(state, seed))
        {
            while (!thinking.Run(0.004))
            {
                // Draw a frame here.
            }
            return thinking.Best();
        }
    }
}
