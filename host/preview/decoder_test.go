package preview

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"clawx/host/api"
)

// TestMain lets the test binary be the child, or one that misbehaves.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "child:serve":
		_ = Serve(os.Stdin, os.Stdout)
	case "child:crash":
		panic("a decoder's bug")
	case "child:hang":
		time.Sleep(time.Hour)
	case "child:hoard":
		go capMemory()
		hoard := make([]byte, maxMemory+1)
		time.Sleep(time.Hour)
		os.Stdout.Write(hoard)
	default:
		if strings.Contains(strings.Join(os.Args, " "), "-test.fuzz") { // the fuzzer keeps goroutines of its own
			os.Exit(m.Run())
		}
		goleak.VerifyTestMain(m)
	}
}

func decoder(role string) *Decoder { return &Decoder{Command: []string{os.Args[0], "child:" + role}} }

func TestAChildThatMisbehavesGivesAMessage(t *testing.T) {
	for role, want := range map[string]api.Code{"crash": api.CodePreviewCorrupt, "hang": api.CodePreviewSlow, "hoard": api.CodePreviewMemory} {
		d := decoder(role)
		if role == "hang" {
			d.Deadline = 100 * time.Millisecond
		}
		if _, err := d.Decode(t.Context(), api.FormatText, "a.txt", "", make([]byte, 1<<20)); !api.HasCode(err, want) {
			t.Errorf("%s: %v", role, err)
		}
	}
}

func TestALoadThatIsGivenUpEndsItsChild(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(50*time.Millisecond, cancel)
	if _, err := decoder("hang").Decode(ctx, api.FormatText, "a.txt", "", []byte("x")); err == nil || api.HasCode(err, api.CodePreviewSlow) {
		t.Error(err)
	}
}

func TestPartsOutliveTheirChildButNotClose(t *testing.T) {
	preview, err := decoder("serve").Decode(t.Context(), api.FormatCSV, "a.csv", "", []byte("a,b"))
	if err != nil {
		t.Fatal(err)
	}
	first := preview.Parts.(*parts).child.ID()
	preview.Parts.(*parts).rest()
	rows, err := preview.Parts.Rows(t.Context(), 0, 0)
	if first.Alive() || err != nil || cellsOf(rows) != "a|b" {
		t.Errorf("after a rest: %v, %v", rows, err)
	}
	second := preview.Parts.(*parts).child.ID()
	preview.Parts.Close()
	if _, err := preview.Parts.Rows(t.Context(), 0, 0); err == nil || second.Alive() {
		t.Error("it is still open")
	}
}

func bomb() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 3 << 30})
	archive.Close()
	return out.Bytes()
}

func hugePNG() []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, 1, 1)))
	data := out.Bytes()
	binary.BigEndian.PutUint64(data[16:], 50000<<32|50000)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func TestBadFilesAreNamedForWhatTheyAre(t *testing.T) {
	report := fixture(t, "report.docx")
	encrypted := []byte("\xD0\xCF\x11\xE0 " + strings.Join(strings.Split("EncryptedPackage", ""), "\x00"))
	for _, c := range []struct {
		name string
		data []byte
		want api.Code
	}{
		{"empty.docx", nil, api.CodePreviewEmpty},
		{"mark.txt", []byte("\xef\xbb\xbf"), api.CodePreviewEmpty},
		{"binary.txt", []byte("\x7fELF\x00\x00"), api.CodePreviewBinary},
		{"cut.docx", report[:len(report)/2], api.CodePreviewCorrupt},
		{"misnamed.pptx", report, api.CodePreviewCorrupt},
		{"deep.docx", zipped(wordParts(strings.Repeat("<sdt>", 1e5))), api.CodePreviewCorrupt},
		{"cut.xls", fixture(t, "book.xls")[:900], api.CodePreviewCorrupt},
		{"text.pdf", []byte("hello"), api.CodePreviewCorrupt},
		{"text.png", []byte("hello"), api.CodePreviewCorrupt},
		{"locked.docx", encrypted, api.CodePreviewEncrypted},
		{"locked.xlsx", encrypted, api.CodePreviewEncrypted},
		{"bomb.docx", bomb(), api.CodePreviewUnpacked},
		{"long.docx", zipped(wordParts("<p><r><t>" + strings.Repeat("x", 2<<20+1) + "</t></r></p>")), api.CodePreviewMemory},
		{"huge.png", hugePNG(), api.CodePreviewPixels},
	} {
		format, _ := api.FormatOf(c.name, "")
		if _, err := decoder("serve").Decode(t.Context(), format, c.name, "", c.data); !api.HasCode(err, c.want) {
			t.Errorf("%s: %v, want %s", c.name, err, c.want)
		}
	}
}
