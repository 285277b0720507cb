package sim

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/sim/internal/stats"
)

// A League ranks games by the chance of losing a leader in one common battle.
type League struct {
	Header
	Volleys int64 `json:"volleys"` // the battle: these first,
	Melees  int64 `json:"melees"`  // and then these

	// Each list is ranked by itself, deadliest first.
	AsWritten []*Standing `json:"as_written"`
	Assumed   []*Standing `json:"assumed"` // games that rest on an assumed chart or trigger

	Unranked []Unranked `json:"unranked,omitempty"` // games with no risk rule
	Summary  string     `json:"summary"`            // a sentence or two
}

// A Standing is one game's place in a league.
type Standing struct {
	Game    string `json:"game"` // "die_of_death"
	Title   string `json:"title,omitempty"`
	Variant string `json:"variant"`
	Own     bool   `json:"own,omitempty"` // from a designer's file

	// Rank counts from 1. Games that the trials cannot tell apart share one, and are Tied.
	Rank int  `json:"rank,omitempty"`
	Tied bool `json:"tied,omitempty"`

	Lost    Estimate `json:"lost"` // Killed + Out
	Killed  Estimate `json:"killed"`
	Out     Estimate `json:"out"`     // gone from the battle, but not known dead
	Wounded Estimate `json:"wounded"` // at least once, whatever came after

	// The chance of losing a fresh leader to a single exposure.
	Fire  Estimate `json:"fire"`
	Melee Estimate `json:"melee"`

	// Survival[k] is the chance that he is still there after k exposures, from 0 to Volleys + Melees.
	Survival []Estimate `json:"survival"`

	Assumptions []Assumption `json:"assumptions,omitempty"`
	Variants    []*Standing  `json:"variants,omitempty"` // the game's other cases in the run, which have no rank
	Result      *Result      `json:"-"`
}

// An Unranked game gives no figure for its leader's risk.
type Unranked struct {
	Game   string `json:"game"`
	Reason string `json:"reason"`
}

// leagueMeasures are what the common battle returns. They mark its results, from a copy of its file too.
var leagueMeasures = []struct {
	name string
	kind Kind
}{
	{"lost", Flag}, {"fate", Label}, {"wounded", Flag}, {"lasted", Number},
	{"lost_to_one_volley", Flag}, {"lost_to_one_melee", Flag},
}

// maxExposures bounds a survival curve, whatever a saved run says.
const maxExposures = 1000

// League ranks the results that come from leaders/league. It returns nil if there are none, or if
// they are a sweep of different battles. Each game is ranked on its first case.
func (r *Results) League() *League {
	league := &League{Header: r.Header}
	league.Format, league.Warnings = "tableodds-league/1", slices.Clone(r.Warnings)
	games := map[string]*Standing{}
	for _, result := range r.Results {
		volleys, melees, ok := result.battle()
		if !ok {
			continue
		}
		if len(games) > 0 && (volleys != league.Volleys || melees != league.Melees) {
			return nil
		}
		league.Volleys, league.Melees = volleys, melees
		s := league.standing(result)
		switch first := games[result.Rule]; {
		case first != nil:
			first.Variants = append(first.Variants, s)
			continue
		case len(s.Assumptions) > 0:
			league.Assumed = append(league.Assumed, s)
		default:
			league.AsWritten = append(league.AsWritten, s)
		}
		games[result.Rule] = s
		if result.Kept < result.Trials || result.Discarded > 0 {
			league.Warnings = append(league.Warnings, fmt.Sprintf("A `require` in %s throws away whole battles, "+
				"and long ones most often, so its figures overstate the risk.", s.Game))
		}
	}
	if len(games) == 0 {
		return nil
	}
	league.warnOfMissedSettings(r.Results)
	league.rank(league.AsWritten)
	league.rank(league.Assumed)
	for game, reason := range rules.UnrankedGames() {
		league.Unranked = append(league.Unranked, Unranked{game, reason})
	}
	league.Summary = league.summary()
	return league
}

// warnOfMissedSettings catches a --set that changed a designer's own rules, but not their entry in the league.
func (l *League) warnOfMissedSettings(results []*Result) {
	for _, s := range slices.Concat(l.AsWritten, l.Assumed) {
		for _, other := range results {
			for _, set := range slices.Concat(other.Set, other.Swept) {
				name := s.Game + "." + set.Name
				if i := s.Result.Settings.named(name); s.Own && !other.Builtin && i >= 0 && !s.Result.Settings[i].Value.Equal(set.Value) {
					warning := fmt.Sprintf("Setting %s does not reach the league, where it is called %s.", set.Name, name)
					if !slices.Contains(l.Warnings, warning) {
						l.Warnings = append(l.Warnings, warning)
					}
				}
			}
		}
	}
}

// battle gives the exposures of a result of the common battle.
func (r *Result) battle() (volleys, melees int64, ok bool) {
	for _, want := range leagueMeasures {
		if m := r.Measure(want.name); m == nil || m.Kind != want.kind {
			return 0, 0, false
		}
	}
	v, m := r.Settings.named("volleys"), r.Settings.named("melees")
	if v < 0 || m < 0 || r.Method != Exact && r.Kept == 0 {
		return 0, 0, false
	}
	volleys, melees = r.Settings[v].Value.Number, r.Settings[m].Value.Number
	return volleys, melees, min(volleys, melees) >= 0 && max(volleys, melees) <= maxExposures
}

func (l *League) standing(r *Result) *Standing {
	z := deviate(l.Confidence)
	chance := func(measure string, value Value) Estimate { return outcomeAspect(measure, value).read(r, z).Estimate }
	fate := func(label string) Estimate {
		value := Value{Kind: Label, Label: label}
		if r.Measure("fate").outcome(value).Value != value {
			return impossible // the rules cannot give it, which is more than no trial having done so
		}
		return chance("fate", value)
	}
	yes := Value{Kind: Flag, Number: 1}
	title, _, _ := strings.Cut(strings.TrimSuffix(r.Description, "."), ": ")
	s := &Standing{
		Game: r.Name, Title: title, Variant: r.Variant, Own: !r.Builtin,
		Lost:        chance("lost", yes),
		Killed:      fate("killed"),
		Out:         fate("out"),
		Wounded:     chance("wounded", yes),
		Fire:        chance("lost_to_one_volley", yes),
		Melee:       chance("lost_to_one_melee", yes),
		Assumptions: r.Assumptions,
		Result:      r,
	}
	for exposures := range l.Volleys + l.Melees + 1 {
		s.Survival = append(s.Survival, r.atLeast("lasted", exposures, z))
	}
	return s
}

// atLeast is the chance that a number reaches low, which need not be one of its outcomes.
func (r *Result) atLeast(measure string, low int64, z float64) Estimate {
	var count int64
	var p float64
	fraction := new(big.Rat)
	for _, o := range r.Measure(measure).Outcomes {
		if o.Value.Number < low {
			continue
		}
		count, p = count+o.Count, p+o.P
		if part, ok := new(big.Rat).SetString(o.Fraction); ok && fraction != nil {
			fraction.Add(fraction, part)
		} else {
			fraction = nil
		}
	}
	if r.Method != Exact {
		return estimateOf(stats.Proportion(count, r.Kept), z)
	}
	var e Estimate
	e.Value, e.Fraction = rounded(min(p, 1), fraction)
	return e
}

// rank sorts games, deadliest first. It draws a line under a game only where every game
// above is clearly deadlier than every game below, after Holm's adjustment over all pairs.
func (l *League) rank(games []*Standing) {
	slices.SortStableFunc(games, func(a, b *Standing) int { return cmp.Compare(b.Lost.Value, a.Lost.Value) })
	z, lost := deviate(l.Confidence), outcomeAspect("lost", Value{Kind: Flag, Number: 1})
	var pairs [][2]int
	var pValues []float64
	for i, a := range games {
		for j := i + 1; j < len(games); j++ {
			b := games[j]
			gap := stats.Difference(lost.read(a.Result, z).estimator, lost.read(b.Result, z).estimator)
			p := 1.0
			if !gap.IsExact() {
				p = stats.Alpha(gap.Deviate())
			} else if math.Abs(gap.Value) > negligible*a.Lost.Value+a.Result.Unresolved+b.Result.Unresolved {
				p = 0
			}
			pairs, pValues = append(pairs, [2]int{i, j}), append(pValues, p)
		}
	}
	tiedWithAbove := make([]bool, len(games)+1)
	for k, p := range stats.Holm(pValues) {
		for i := pairs[k][0] + 1; i <= pairs[k][1] && p >= stats.Alpha(z); i++ {
			tiedWithAbove[i] = true
		}
	}
	for i, game := range games {
		game.Rank, game.Tied = i+1, tiedWithAbove[i] || tiedWithAbove[i+1]
		if tiedWithAbove[i] {
			game.Rank = games[i-1].Rank
		}
	}
}

func (l *League) summary() string {
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	battle := fmt.Sprintf("Over %s and %s", plural(l.Volleys, "volley"), plural(l.Melees, "melee"))
	for _, ranking := range []struct {
		games []*Standing
		name  string
	}{{l.AsWritten, "the games as written"}, {l.Assumed, "the games that rest on assumptions"}} {
		games := ranking.games
		switch {
		case len(games) == 0 || len(sentences) > 0:
		case len(games) == 1:
			say("%s, the chance of losing the leader in %s is %s.", battle, games[0].Game, games[0].Lost.roughly())
			continue
		case games[len(games)-1].Rank == 1:
			say("%s, there is no telling apart %s.", battle, ranking.name)
		default:
			say("%s, among %s, a leader is lost most often in %s and least often in %s.",
				battle, ranking.name, rankInWords(games, games[0]), rankInWords(games, games[len(games)-1]))
		}
		own := slices.DeleteFunc(slices.Clone(games), func(s *Standing) bool { return !s.Own })
		for _, s := range own[:min(len(own), 3)] {
			say("Your game %s (%s) ranks %d of %d among %s.", s.Game, s.Lost.roughly(), s.Rank, len(games), ranking.name)
		}
	}
	return strings.Join(sentences, " ")
}

// rankInWords names the games that share a game's rank, with its chance of losing the leader.
func rankInWords(games []*Standing, game *Standing) string {
	var names []string
	for _, other := range games {
		if other.Rank == game.Rank {
			names = append(names, other.Game)
		}
	}
	return fmt.Sprintf("%s (%s)", inWords(names), game.Lost.roughly())
}

// roughly writes a chance for a sentence: in whole percents, and never as a certainty that it is not.
func (e Estimate) roughly() string {
	switch {
	case e.Fraction == "0" || e.Fraction == "1":
		return percent(e.Value)
	case e.CI != nil && e.CI.High-e.CI.Low > 0.02:
		return fmt.Sprintf("%.0f to %.0f%%", math.Floor(100*e.CI.Low), math.Ceil(100*e.CI.High))
	case e.Value < 0.01:
		return "under 1%"
	case e.Value > 0.99:
		return "over 99%"
	}
	return fmt.Sprintf("%.0f%%", 100*e.Value)
}
