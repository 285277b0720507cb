package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tableodds/tableodds/reports/internal/digits"
	"github.com/tableodds/tableodds/reports/internal/doc"
	"github.com/tableodds/tableodds/rules"
	"github.com/tableodds/tableodds/rules/english"
	"github.com/tableodds/tableodds/sim"
)

func confidence(h *sim.Header) string { return digits.Level(cmp.Or(h.Confidence, 0.95)) }

// newDocument starts an answer with what must be said of its whole run.
func newDocument(h *sim.Header) *doc.Document {
	return &doc.Document{Notes: runNotes(h), Facts: []doc.Fact{{Name: "Method", Value: method(h)}}}
}

// provenance is all that is needed to get an answer again, for the files that outlive a terminal.
func provenance(h *sim.Header) []doc.Fact {
	facts := []doc.Fact{{Name: "Method", Value: method(h)}}
	if h.Version != "" {
		facts = append(facts, doc.Fact{Name: "Version", Value: "tableodds " + h.Version})
	}
	if h.Command != "" {
		facts = append(facts, doc.Fact{Name: "To reproduce", Value: h.Command, Code: true})
	}
	return facts
}

func method(h *sim.Header) string {
	if h.Method == sim.Exact {
		return "exact"
	}
	parts := []string{"simulated"}
	switch {
	case h.Precision > 0:
		parts[0] += " to within ±" + digits.Level(h.Precision)
	case h.Trials > 0 && (h.Partial || h.Shard.Count > 1):
		parts = append(parts, "part of "+english.Plural(h.Trials, "trial")+" a case")
	case h.Trials > 0:
		parts = append(parts, english.Plural(h.Trials, "trial")+" a case")
	}
	parts = append(parts, "seed "+strconv.FormatUint(h.Seed, 10))
	if h.Engine == sim.Plain {
		parts = append(parts, "plain engine")
	}
	return strings.Join(append(parts, confidence(h)+" intervals"), ", ")
}

func warning(text string) doc.Note { return doc.Note{Kind: doc.Warning, Text: text} }

func runNotes(h *sim.Header) []doc.Note {
	var notes []doc.Note
	if h.Partial {
		notes = append(notes, warning("This is a partial run: only the finished part is shown."))
	}
	if h.Shard.Count > 1 {
		notes = append(notes, warning(fmt.Sprintf("This is shard %s alone; merge all the shards for the whole run.", h.Shard)))
	}
	return append(notes, each(h.Warnings, warning)...)
}

func assumptionNotes(assumptions []sim.Assumption) []doc.Note {
	return each(assumptions, func(a sim.Assumption) doc.Note {
		return doc.Note{Kind: doc.Assumption, Text: sentences(a.Name+" = "+a.Value, oneLine(a.Description))}
	})
}

// playNotes is for flat tables, which have no heading in which to say how choices were played.
func playNotes(s *sim.Subject) []doc.Note {
	if s.Play == "" {
		return nil
	}
	return []doc.Note{{Text: "Played: " + playFact(s)}}
}

// subjectNotes is what a flat table says of the case that it is about.
func subjectNotes(s *sim.Subject) []doc.Note {
	return append(playNotes(s), assumptionNotes(s.Assumptions)...)
}

// caseNotes says all that bears on trusting one result, apart from its assumptions.
func caseNotes(h *sim.Header, r *sim.Result) []doc.Note {
	var notes []doc.Note
	remark := func(text string) { notes = append(notes, doc.Note{Text: text}) }
	exactly := func(p float64) string { return digits.ExactPercent(p, digits.ExactDecimals, true) }
	switch {
	case r.Method == sim.Exact:
	case r.Trials == 0:
		notes = append(notes, warning("No trial of this case was played."))
	case r.Partial:
		notes = append(notes, warning("Partial: stopped after "+english.Plural(r.Trials, "trial")+"."))
	case r.Trials != h.Trials:
		remark("Played " + english.Plural(r.Trials, "trial") + ".")
	}
	if r.Kept < r.Trials {
		remark(fmt.Sprintf("Kept %s of %s: these odds are given that every require holds.", english.Thousands(r.Kept), english.Plural(r.Trials, "trial")))
	}
	if r.Discarded > 0 {
		share := exactly(r.Discarded)
		if share == "100%" { // some are kept, or there would be no odds
			share = "nearly all"
		} else {
			share += " of"
		}
		remark("A require throws away " + share + " trials: these odds are given that it holds.")
	}
	if r.Endless > 0 && len(r.Warnings) == 0 { // the solver warns of it itself, with the line
		notes = append(notes, warning("The rule never ends with probability "+exactly(r.Endless)+", which is in none of the outcomes."))
	}
	if r.Unresolved > 0 {
		remark("Unresolved probability: " + strconv.FormatFloat(r.Unresolved, 'g', 2, 64) + " was left unexplored, and is in none of the outcomes.")
	}
	if v := r.Verification; v != nil && v.Agrees {
		remark("Verified: " + v.Summary)
	} else if v != nil {
		notes = append(notes, warning("Verification failed: "+v.Summary))
	}
	return append(notes, each(r.Warnings, warning)...)
}

// maxNamed is how many cases a note names before it counts the rest.
const maxNamed = 8

// sharedNotes gives the notes of several cases, each once, naming its cases unless it is true of all.
func sharedNotes(h *sim.Header, cases []*sim.Result, labels []string) []doc.Note {
	var notes []doc.Note
	about := map[doc.Note][]string{}
	first := map[string]string{} // the value with which each assumption was described
	for i, r := range cases {
		assumptions := slices.Clone(r.Assumptions)
		for j := range assumptions {
			a := &assumptions[j]
			if len(cases) > 1 && isSwept(r, a.Name) {
				a.Value = "each value swept"
			}
			if first[a.Name] = cmp.Or(first[a.Name], a.Value); first[a.Name] != a.Value {
				a.Description = ""
			}
		}
		for _, n := range append(assumptionNotes(assumptions), caseNotes(h, r)...) {
			if about[n] == nil {
				notes = append(notes, n)
			}
			about[n] = append(about[n], labels[i])
		}
	}
	for i, n := range notes {
		names := about[n]
		if len(names) >= len(cases) {
			continue
		}
		if len(names) > maxNamed {
			names = append(names[:maxNamed-1], english.Plural(len(names)-maxNamed+1, "more case"))
		}
		notes[i].Text += " (" + strings.Join(names, "; ") + ")"
	}
	return notes
}

func isSwept(r *sim.Result, name string) bool {
	return slices.ContainsFunc(r.Swept, func(s sim.Setting) bool { return s.Name == name })
}

// noteCell gathers notes into one cell of a flat table.
func noteCell(notes ...[]doc.Note) doc.Cell {
	return doc.Text(sentences(each(slices.Concat(notes...), doc.Note.String)...))
}

func settingsText(settings sim.Settings) string {
	return strings.Join(each(settings, func(s sim.Setting) string { return s.Name + " = " + asSaved(s.Value).String() }), ", ")
}

// asSaved gives a value as it would come back from a saved run, which keeps a rule's name as a label,
// so that a redrawn report is the same as the first.
func asSaved(v rules.Value) rules.Value {
	if v.Kind == rules.RuleName {
		v.Kind = rules.Label
	}
	v.Items = each(v.Items, asSaved)
	return v
}

// changedSettings gives the settings that differ from those of base, field by field in a record.
func changedSettings(base, settings sim.Settings) sim.Settings {
	var changed sim.Settings
	for _, s := range settings {
		i := slices.IndexFunc(base, func(b sim.Setting) bool { return b.Name == s.Name })
		switch {
		case i >= 0 && asSaved(base[i].Value).Equal(asSaved(s.Value)):
		case i >= 0 && s.Value.Kind == rules.Record && base[i].Value.Kind == rules.Record:
			changed = append(changed, changedSettings(fields(base[i]), fields(s))...)
		default:
			changed = append(changed, s)
		}
	}
	return changed
}

// heldStill leaves out the settings that are varied. A record with a varied field gives its other fields.
func heldStill(settings sim.Settings, varied []string) sim.Settings {
	var still sim.Settings
	for _, s := range settings {
		switch {
		case slices.Contains(varied, s.Name):
		case slices.ContainsFunc(varied, func(name string) bool { return strings.HasPrefix(name, s.Name+".") }) && s.Value.Kind == rules.Record:
			still = append(still, heldStill(fields(s), varied)...)
		default:
			still = append(still, s)
		}
	}
	return still
}

func fields(record sim.Setting) sim.Settings {
	var all sim.Settings
	for i, name := range record.Value.Names {
		all = append(all, sim.Setting{Name: record.Name + "." + name, Value: record.Value.Items[i]})
	}
	return all
}

// subjectSection opens the answer about one case.
func subjectSection(s *sim.Subject) doc.Section {
	section := doc.Section{Level: 1, Title: s.Rule, Text: paragraphs(s.Description), Notes: assumptionNotes(s.Assumptions)}
	if called := s.Called.Rules[s.Rule]; called != "" {
		section.Title, section.Target = called, s.Rule
	}
	if variantOf(s.Variant) != "" {
		section.Facts = append(section.Facts, doc.Fact{Name: "Variant", Value: sentences(s.Variant, s.Called.Variants[s.Variant], oneLine(s.VariantDescription))})
	}
	if len(s.Settings) > 0 {
		section.Facts = append(section.Facts, doc.Fact{Name: "Settings", Value: settingsText(s.Settings)})
	}
	if s.Play != "" {
		section.Facts = append(section.Facts, doc.Fact{Name: "Played", Value: playFact(s)})
	}
	return section
}
