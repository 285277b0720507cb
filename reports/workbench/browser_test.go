package workbench

import (
	"bytes"
	"context"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tableodds/tableodds/reports/internal/browsertest"
)

func TestBrowser(t *testing.T) {
	chromium := browsertest.Start(t)
	for i, test := range []struct {
		name string
		run  func(*testing.T, context.Context)
	}{
		{"type a rule, see an error and mend it", typeAndMend},
		{"move a slider and compare variants", slideAndCompare},
		{"every view", everyView},
		{"save", saveAndReload},
		{"copy from the catalogue into the league", copyIntoLeague},
		{"download a chart", downloadChart},
		{"an endless rule and a flood", endlessRuleAndFlood},
		{"labels stay text", labelsStayText},
		{"keyboard and tablet", keyboardAndTablet},
		{"overrides let go", overridesLetGo},
		{"wrong numbers stop the odds", wrongNumbersStopTheOdds},
		{"choices are remembered", choicesAreRemembered},
		{"the right rule comes first", theRightRuleComesFirst},
		{"a download is never the rough pass", aDownloadIsNeverTheRoughPass},
		{"it carries on after a restart", itCarriesOnAfterARestart},
		{"the league says who is in", theLeagueSaysWhoIsIn},
		{"dice need no file", diceNeedNoFile},
		{"questions come from menus", questionsComeFromMenus},
		{"traces link to their lines", tracesLinkToTheirLines},
		{"help is on the page", helpIsOnThePage},
		{"two tabs share a draft", twoTabsShareADraft},
		{"undo outlives the file list", undoOutlivesTheFileList},
		{"drafts of used files count", draftsOfUsedFilesCount},
		{"every template runs", everyTemplateRuns},
		{"paste cells", pasteCells},
		{"upload and drop", uploadAndDrop},
		{"rename and delete", renameAndDelete},
		{"advice becomes a habit", adviceBecomesAHabit},
		{"prices are applied", pricesAreApplied},
		{"broken tests link to their lines", brokenTestsLinkToTheirLines},
		{"a pasted log is tested", aPastedLogIsTested},
		{"a table is designed", aTableIsDesigned},
		{"a chart takes the designers words", aChartTakesTheDesignersWords},
	} {
		if testing.Short() && i%4 != 0 {
			continue // a sample is enough for the race detector
		}
		t.Run(test.name, func(t *testing.T) { test.run(t, chromium) })
	}
}

func typeAndMend(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, nil)
	p.see("#answer", "routed")
	if problems := p.text("#problems"); problems != "" || !p.has("#chart:not([hidden])") {
		t.Errorf("a first visit has no chart, or has problems: %s", problems)
	}

	p.retype(editor, "# Two dice\n")
	p.do(chromedp.KeyEvent("rule hurt(wounds = 2) { return 2d6 + wonds }"))
	p.see("#problems", "did you mean `wounds`?")
	p.see("#problems", "Line 2")
	if marked := p.text(".cm-lintRange-error"); marked != "wonds" {
		t.Errorf("the editor marks %q", marked)
	}
	p.do(chromedp.KeyEvent(strings.Repeat(kb.ArrowLeft, len("nds }")) + "u"))
	p.see("#command", "example.odds:hurt")
	p.expect("9", 6.0/36)
	if p.has(".cm-lintRange-error") || p.text("#problems") != "" {
		t.Error("the mended error is still shown")
	}
}

func slideAndCompare(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, leaderExample(t))
	p.open("leader.odds")
	p.see(`label[for="setting:wound_limit"]`, "assumed")
	p.press("rule", "e")
	p.expect("killed", 1.0/36)
	p.press("setting:risk", kb.ArrowRight+kb.ArrowRight)
	p.expect("killed", 3.0/36)
	p.see("#command", "tableodds run leader.odds:exposure --set risk=3")
	p.press("setting:fate_table", "b")
	p.expect("killed", 6.0/36)

	p.click("reset")
	p.click("variant:reckless")
	p.expect("wounded", 3.0/36, 6.0/36)
	p.view("compare")
	p.see("#answer", "reckless")
	p.see("#answer", "times as likely")

	p.view("distribution")
	p.click("variant:base")
	p.click("exact")
	p.settle()
	p.see("#answer", "1/18")
	if risk := evaluate[string](p, element(byID("setting:risk"))+".value"); risk != "2" {
		t.Errorf("under the variant that makes it 2, the slider shows %s", risk)
	}
}

func everyView(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, map[string]string{"hits.odds": "rule hits(dice = 2 within 1..3, need = 4 within 3..5) {\n  return count(dice of d6 >= need)\n}"})
	p.open("hits.odds")
	p.click("exact")
	for _, view := range []string{"at-least", "at-most"} {
		p.view(view)
		p.see("#command", view)
		p.expect("2", 0.25, 0.25, 1)
	}

	p.view("chart")
	p.choose("option:figure", "P result")
	p.expect("2", 0.75)
	p.press("option:columns", "n"+kb.End)
	p.expect("2", 8.0/9, 3.0/4, 5.0/9)

	p.view("sensitivity")
	p.see("#answer tbody tr", "dice")

	p.view("tune")
	p.choose("option:goal", "typed")
	p.retype(byID("option:goal-typed"), "P(result == 0)")
	p.choose("option:goal-relation", "=")
	p.retype(byID("option:goal-chance-value"), "12.5%")
	p.settle()
	p.see("#answer", "dice=3, need=4")

	p.view("trace")
	p.choose("option:where", "P result")
	p.choose("option:where-test:result", "==")
	p.retype(byID("option:where-value:result"), "2")
	p.click("roll-again")
	p.see("#command", "--where 'result == 2' --seed 2")
	p.see("#answer", "count(dice of d6 >= need)")

	p.view("compare")
	p.see("#notice", "no variants")
}

func saveAndReload(t *testing.T, chromium context.Context) {
	const mine, theirs = "rule coin { return d4 }", "rule coin { return d8 }"
	p := visit(t, chromium, map[string]string{"coin.odds": coin})
	p.open("coin.odds")
	p.retype(editor, mine)
	p.see("#file-state", "Not saved")
	p.do(chromedp.Reload())
	p.see(editor, mine)
	p.expect("4", 0.25)
	if p.onDisk("coin.odds") != coin {
		t.Fatal("the draft was written without a save")
	}

	p.write("coin.odds", theirs)
	p.do(chromedp.Reload())
	p.see(editor, mine)
	p.shortcut("s")
	p.see("#dialog", "changed on disk")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.until("the question to close", func() bool { return p.text("#dialog") == "" })
	if p.onDisk("coin.odds") != theirs {
		t.Fatal("the other program's change was overwritten")
	}
	p.until("the question again", func() bool { // the last save ends a moment after its question closes
		return evaluate[bool](p, element("#save")+".click(), "+element("#dialog")+".open")
	})
	p.clickOn(`#dialog [value="mine"]`)
	p.see("#file-state", "Saved")
	if got := p.onDisk("coin.odds"); got != mine {
		t.Fatalf("saved %q", got)
	}

	// With no draft to lose, a change on disk is taken up on coming back to the window.
	p.write("coin.odds", theirs+"\n")
	evaluate[bool](p, `dispatchEvent(new Event("focus"))`)
	p.see(editor, theirs)
	p.expect("8", 0.125)

	p.must(os.Remove(filepath.Join(p.folder, "coin.odds")))
	evaluate[bool](p, `dispatchEvent(new Event("focus"))`)
	p.see("#file-state", "Not saved")
	p.shortcut("s")
	p.until("a deleted file to be saved again", func() bool { return p.onDisk("coin.odds") == theirs+"\n" })
}

func copyIntoLeague(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, nil)
	p.press("trials", kb.Home)
	p.press("find", "die of death")
	p.open("leaders/die_of_death")
	p.see("#file-state", "Read only")
	p.click("copy")
	p.retype("#dialog-input", "my_game")
	p.do(chromedp.KeyEvent(kb.Enter))
	p.see("#file-name", "my_game.odds")
	if !strings.Contains(p.onDisk("my_game.odds"), "rule exposure") {
		t.Fatal("the copy is not on disk")
	}

	p.retype(editor, "rule exposure(melee = false) { return if d2 == 1 then \"killed\" else \"unhurt\" }")
	p.view("league")
	p.see("#answer tbody tr", "my_game")
	p.see("#answer", "die_of_death")
}

func downloadChart(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, nil)
	p.picture("example")
	data := p.download("png", "example-ambush-distribution.png")
	picture, err := png.Decode(bytes.NewReader(data))
	p.must(err)
	if size := picture.Bounds().Size(); size.X < 500 || size.Y < 200 {
		t.Errorf("the chart is %v", size)
	}
}

func endlessRuleAndFlood(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, nil)
	p.retype(editor, "rule stuck {\n  while d6 < 7 { }\n  return 1\n}")
	p.see("#problems", "Line 2")

	p.retype(editor, "rule roll(sides = 1 within 1..100) { return d(sides) == 1 }")
	p.see("#command", "example.odds:roll")
	p.press("setting:sides", strings.Repeat(kb.ArrowRight, 40)+strings.Repeat(kb.ArrowLeft, 36))
	p.expect("true", 0.2)
}

func labelsStayText(t *testing.T, chromium context.Context) {
	const label = "</script><img id=planted src=icon.svg>"
	p := visit(t, chromium, nil)
	p.retype(editor, "# "+label+"\nparam side = \""+label+"\" within [\""+label+"\", \"blessé\"]\n# "+label+"\nrule name { return side }")
	p.see("#answer tbody", label)
	p.see("#rule-description", label)
	p.until("the chart to load", func() bool { return evaluate[bool](p, element("#chart")+".naturalWidth > 0") })
	if p.has("#planted") {
		t.Error("a label became markup")
	}
}

func keyboardAndTablet(t *testing.T, chromium context.Context) {
	p := visit(t, chromium, leaderExample(t))
	p.press("trials", kb.Home)
	for _, size := range [][2]int64{{1366, 768}, {1024, 768}, {768, 1024}} {
		p.do(chromedp.EmulateViewport(size[0], size[1]))
		p.press("skip-editor", "")
		var stops []string
		for len(stops) < 60 && !slices.Contains(stops, "copy-command") {
			p.settle()
			p.do(chromedp.KeyEvent(kb.Tab))
			stops = append(stops, evaluate[string](p, "document.activeElement.id || document.activeElement.className"))
		}
		for _, want := range []string{"save", "cm-content cm-lineWrapping", "rule", "variant:veterans", "setting:cover", "tab-distribution", "exact", "download-png", "copy-command"} {
			if !slices.Contains(stops, want) {
				t.Errorf("at %v, Tab never reaches %s: %v", size, want, stops)
			}
		}
		if evaluate[bool](p, "document.documentElement.scrollWidth > innerWidth || document.documentElement.scrollHeight > innerHeight") {
			t.Errorf("at %v, the page does not fit the window", size)
		}
	}

	// The files are now in a drawer.
	p.press("show-library", kb.Enter+"leader.o"+kb.Tab+kb.Tab+kb.Enter)
	p.see("#file-name", "leader.odds")

	p.press("group-odds", "")
	for _, group := range groups {
		for _, name := range group[1:] {
			p.press("tab-"+name, "")
			if p.settle(); !p.has(`#tab-`+name+`[aria-selected="true"]`) || p.has("#notice.fault") {
				t.Errorf("%s: %s", name, p.text("#notice"))
			}
			p.checkLabels()
			p.picture("leader-" + name)
			p.do(chromedp.KeyEvent(kb.ArrowRight))
		}
		p.press("group-"+group[0], kb.ArrowRight)
	}
}

// checkLabels asks the browser for the name that a screen reader would give each control.
func (p *tab) checkLabels() {
	tree, err := chromedp.Call(p.ctx, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{})
	p.must(err)
	roles := strings.Fields("button checkbox switch slider spinbutton combobox textbox searchbox tab image")
	controls := 0
	for _, node := range tree.Nodes {
		if node.Ignored || node.Role == nil || !slices.Contains(roles, strings.Trim(string(node.Role.Value), `"`)) {
			continue
		}
		if controls++; node.Name == nil || string(node.Name.Value) == `""` {
			p.Errorf("in the view %s, a %s has no label", p.text(`#views [aria-selected="true"]`), node.Role.Value)
		}
	}
	if controls < 20 {
		p.Errorf("found only %d controls", controls)
	}
}
