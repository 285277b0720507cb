package sim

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

// League ranks the results that come from leaders/league, or returns nil if there are none.
func (r *Results) League() *League {
	return nil
}
