package folder

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// A Draft is the editor's text for a file, saved or not.
type Draft struct {
	Name string
	Text string
}

// A View is the folder as the rule loader sees it: an fs.FS with drafts in place of their files.
type View struct {
	folder  *Folder
	drafts  []Draft
	refused atomic.Bool
}

// View returns a new view of the folder.
func (f *Folder) View(drafts ...Draft) *View { return &View{folder: f, drafts: drafts} }

// Refused reports whether the view has been asked for a file that is out of bounds.
func (v *View) Refused() bool { return v.refused.Load() }

// Open opens a draft, or else a rule or table file.
func (v *View) Open(name string) (fs.File, error) {
	for _, draft := range v.drafts {
		if draft.Name == name && Allowed(name) {
			return draftFile{strings.NewReader(draft.Text), path.Base(name)}, nil
		}
	}
	file, err := v.folder.open(name)
	if err != nil {
		// The loader also tries folders and catalogue names, which are no file's.
		if errors.Is(err, ErrRefused) && slices.Contains(extensions, Extension(name)) {
			v.refused.Store(true)
		}
		return nil, err
	}
	return file, nil
}

// draftFile is both an fs.File and its own fs.FileInfo.
type draftFile struct {
	*strings.Reader
	name string
}

func (d draftFile) Stat() (fs.FileInfo, error) { return d, nil }
func (d draftFile) Close() error               { return nil }
func (d draftFile) Name() string               { return d.name }
func (d draftFile) Mode() fs.FileMode          { return 0o444 }
func (d draftFile) ModTime() time.Time         { return time.Time{} }
func (d draftFile) IsDir() bool                { return false }
func (d draftFile) Sys() any                   { return nil }
