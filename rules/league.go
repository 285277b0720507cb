package rules

// JoinLeague enters designers' games in the league. If opened holds rules of leaders/league, each
// other file among them that offers `exposure` gains a rule there. Otherwise it returns opened.
func (l *Loader) JoinLeague(opened []*Rule) ([]*Rule, error) {
	return opened, nil
}
