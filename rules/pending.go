package rules

import (
	"errors"

	"github.com/tableodds/tableodds/rules/ir"
)

var errPending = errors.New("the rule checker is not built yet")

// Open finds the rules that a target names: file.odds, file.odds:rule, a table file, a catalogue
// file, rule or folder, or an expression. The error is a [*TargetError] or [Problems].
func (l *Loader) Open(target string) ([]*Rule, error) { return nil, errPending }

// Load reads and checks a rule file, a table file or a catalogue file.
func (l *Loader) Load(path string) (*File, error) { return nil, errPending }

// Parse checks text as the rule file of that name, beside which `use` and `from` look.
func (l *Loader) Parse(name string, text []byte) (*File, error) { return nil, errPending }

// Catalogue lists the built-in files in order, by names such as leaders/die_of_death.
func Catalogue() []string { return nil }

// Bind lowers the rule under a variant ("" or "base", a name, or "a+b") and settings, which win
// over it, later ones over earlier. It is cheap and safe for concurrent use. The error is a [*SettingError] or [Problems].
func (r *Rule) Bind(variant string, set ...Assignment) (*Case, error) { return nil, errPending }

// Setting finds a setting, or a field of one, by its full name. The error is a [*SettingError].
func (r *Rule) Setting(name string) (Setting, error) { return Setting{}, errPending }

// Sweep reads the values of --sweep name=values: "1..10" or "a,b,c". With no values it gives the
// setting's whole span, or both flags. Each value's String can be given to Bind.
func (r *Rule) Sweep(name, values string) ([]Value, error) { return nil, errPending }

// Setting finds a setting in force, or a field of one, by its full name.
func (c *Case) Setting(name string) (Setting, bool) { return Setting{}, false }

// Expression lowers an expression over the case's measures. Its Funcs[0] takes the case's result
// as its one argument, and its Labels start with those of c.Program. The error is [Problems].
func (c *Case) Expression(text string) (*ir.Program, error) { return nil, errPending }
