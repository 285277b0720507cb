package catalogue_test

import (
	"math"
	"testing"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim"
)

// wantAlways checks that conditions on a case's measures hold in every trial.
func wantAlways(t *testing.T, c *rules.Case, trials int64, conditions ...string) *sim.Result {
	t.Helper()
	opts := sim.Options{Trials: trials}
	for _, condition := range conditions {
		opts.Figures = append(opts.Figures, "P("+condition+")")
	}
	result := play(t, c, opts)
	for _, f := range result.Figures {
		if f.Undefined || f.Value != 1 {
			t.Errorf("%s: %s is %v, want 1", result.Label(), f.Name, f.Value)
		}
	}
	return result
}

var withinTheCaps = []string{
	"profile.fight in 3..6 and profile.shoot in 3..4 and profile.courage in 3..6",
	"profile.attacks in 1..3 and profile.wounds in 1..3 and profile.strength in 3..4",
	"profile.defence - (arm_wounds == 0) in 4..5",
	"profile.move == 6 - (leg_wounds > 0)",
	"arm_wounds <= 2 and leg_wounds <= 2",
	`(status == "retired") == (arm_wounds == 2 or leg_wounds == 2)`,
	// Each advance improves just one thing.
	`advances == skills + might + will + (profile.fight - 3) + (4 - profile.shoot) + (profile.strength - 3) +
		(profile.defence - 4 - (arm_wounds == 0)) + (profile.attacks - 1) + (profile.wounds - 1) + (profile.courage - 3)`,
}

func TestCareersKeepTheRules(t *testing.T) {
	usual := wantAlways(t, bind(t, "battle_companies:hero_career"), 20_000, append([]string{
		`games_played + games_missed == 20 given status == "active"`,
		"games_played + games_missed <= 20 and 5 * advances <= 3 * games_played",
	}, withinTheCaps...)...)
	if measure(t, usual, "arm_wounds").Max != 2 {
		t.Error("no hero took a second arm wound, so retiring went untested")
	}

	// With hundreds of advances he reaches every cap, whichever way the player chooses.
	const endless = "battle_companies:hero_career games=100 advance_every=1 fall_chance=0 "
	for choices, more := range map[string]string{
		"": "skills == 5 and will == 0",
		"archers might_or_will=will company_rule_first=true":                                        "skills == 6 and might == 0",
		"roster.strength_or_defence=defence roster.attacks_or_wounds=wounds skill_table=leadership": "skills == 5",
	} {
		wantAlways(t, bind(t, endless+choices), 200, append([]string{
			more, "profile.fight + profile.courage + profile.attacks + profile.wounds == 18 and profile.shoot == 3",
		}, withinTheCaps...)...)
	}
}

func TestCareerOdds(t *testing.T) {
	sample := func(spec string) *sim.Result {
		return play(t, bind(t, "battle_companies:"+spec), sim.Options{Trials: sampleSize()})
	}
	wantSample(t, sample("hero_career games=1"), "status", odds{"dead": 0.3 * 2 / 36, "retired": 0})
	// He misses his second game after a scratch, a flesh wound, or a 1 for an old wound.
	wantSample(t, sample("hero_career games=2 fall_chance=100"), "games_missed", odds{"1": (9 + 3.0/6) / 36})
	// Two games earn an advance with three of the four bonus points.
	wantSample(t, sample("hero_career games=2 fall_chance=0"), "advances", odds{
		"1": 0.4*0.4*0.25 + 2*0.4*0.6*0.25 + 0.4*0.4*0.5,
	})
	const oneAdvance = "games=5 fall_chance=0 wound_chance=0 win_chance=0"
	wantSample(t, sample("hero_career "+oneAdvance), "profile.attacks", odds{"2": 2.0 / 6})
	wantSample(t, sample("hero_career archers "+oneAdvance), "skills", odds{"1": 2.0 / 6 * 5 / 6})
	// With Courage at its cap, the 3 is either rolled again or wasted.
	const brave = "hero_career roster.recruit.courage=6 " + oneAdvance
	wantSample(t, sample(brave), "profile.attacks", odds{"2": 2.0 / 5})
	wantSample(t, sample(brave+" reroll_advances=false"), "profile.attacks", odds{"2": 2.0 / 6})

	company := sample("company_campaign " + oneAdvance)
	wantSample(t, company, "new_heroes", odds{"0": math.Pow(5.0/6, 9), "2": binomial(9, 2, 1.0/6)})
	wantSample(t, company, "promotions", odds{"3": binomial(9, 3, 1.0/3)})
	wantSample(t, sample("company_campaign games=1"), "warriors_lost", odds{"0": math.Pow(0.95, 9), "1": binomial(9, 1, 0.05)})
}

func TestCampaignsAccountForEveryModel(t *testing.T) {
	wantAlways(t, bind(t, "battle_companies:company_campaign"), 5_000,
		"heroes_left + heroes_lost == 3 + new_heroes",
		"warriors_left + warriors_lost == 9 - new_heroes",
		"promotions <= 9 and skills <= 5 * (3 + new_heroes)")
}

// A campaign's result hides what happened game by game, so this watches one model through it.
func TestOnlyFitModelsPlay(t *testing.T) {
	file, err := new(rules.Loader).Parse("watch.odds", []byte(`
use "battle_companies.odds"
use "lib/roster.odds"

rule watch {
  let model = roster.enlist(chance(50))
  let seen = { lost_changed: 0, resting_played: 0, skill_twice: 0, lost: 0, rested: 0 }
  repeat 30 {
    let next = battle_companies.play_game(model, true, 4, false)
    let played = next.games_played > model.games_played
    if model.status != "active" {
      seen.lost += 1
      seen.lost_changed += played or next.status != model.status or next.experience != model.experience
    }
    if model.resting {
      seen.rested += 1
      seen.resting_played += played
    }
    seen.skill_twice += any(count(next.skills, skill) > 1 for skill in next.skills)
    model = next
  }
  return seen
}`))
	if err != nil {
		t.Fatal(err)
	}
	c, err := file.Rules[0].Bind("base")
	if err != nil {
		t.Fatal(err)
	}
	result := wantAlways(t, c, 3_000, "lost_changed == 0", "resting_played == 0", "skill_twice == 0")
	if measure(t, result, "lost").Max == 0 || measure(t, result, "rested").Max == 0 {
		t.Error("no model was ever lost or resting, so nothing was tested")
	}
}
