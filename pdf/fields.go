package pdf

import (
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// A field of a form holds its value apart from any drawing of it, which may be
// missing, out of date, or a tick with no text. So the value itself is read.

// idleViewer has the callbacks that PDFium asks of a program that shows forms.
var idleViewer = structs.FPDF_FORMFILLINFO{
	FFI_Invalidate:         func(references.FPDF_PAGE, float64, float64, float64, float64) {},
	FFI_SetCursor:          func(enums.FXCT) {},
	FFI_SetTimer:           func(int, func(int)) int { return 0 },
	FFI_KillTimer:          func(int) {},
	FFI_GetLocalTime:       func() structs.FPDF_SYSTEMTIME { return structs.FPDF_SYSTEMTIME{} },
	FFI_GetPage:            func(references.FPDF_DOCUMENT, int) *references.FPDF_PAGE { return nil },
	FFI_GetRotation:        func(references.FPDF_PAGE) enums.FPDF_PAGE_ROTATION { return enums.FPDF_PAGE_ROTATION_NONE },
	FFI_ExecuteNamedAction: func(string) {},
}

// A formReader reads the fields of one file.
type formReader struct {
	*reader
	form references.FPDF_FORMHANDLE
}

// readFields gives each page its fields. It opens the file anew, since reading a
// page's words flattens its fields away.
func (r *reader) readFields(file []byte, pages []page, timer *time.Timer) error {
	opened, err := r.pdfium.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return err
	}
	kind, err := r.pdfium.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: opened.Document})
	if err != nil || kind.FormType == enums.FPDF_FORMTYPE_NONE {
		return err
	}
	form, err := r.pdfium.FPDFDOC_InitFormFillEnvironment(&requests.FPDFDOC_InitFormFillEnvironment{Document: opened.Document, FormFillInfo: idleViewer})
	if err != nil {
		return err
	}
	defer func() {
		_, _ = r.pdfium.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: form.FormHandle})
	}()
	f := formReader{reader: r, form: form.FormHandle}
	for i := range pages {
		if i%pagesPerPeriod == 0 {
			timer.Reset(r.bounds.time)
		}
		pages[i].fields, err = f.fieldsOf(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}})
		if err != nil {
			return err
		}
	}
	return nil
}

// fieldsOf returns "name: value" for each field of a page that is shown and filled in.
func (f formReader) fieldsOf(which requests.Page) ([]string, error) {
	count, err := f.pdfium.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: which})
	if err != nil {
		return nil, err
	}
	var fields []string
	for i := range count.Count {
		got, err := f.pdfium.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: which, Index: i})
		if err != nil {
			continue // an entry that is no annotation, which viewers pass over too
		}
		field, err := f.field(got.Annotation)
		if err != nil {
			return nil, err
		}
		if err := f.spend(len(field)); err != nil {
			return nil, err
		}
		if _, err := f.pdfium.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation}); err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return distinct(fields), nil
}

// field returns "" for an annotation that shows no value.
func (f formReader) field(a references.FPDF_ANNOTATION) (string, error) {
	flags, err := f.pdfium.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a})
	if err != nil || flags.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0 {
		return "", err
	}
	value, err := f.value(a)
	if err != nil || strings.TrimSpace(value) == "" {
		return "", err
	}
	name, err := f.pdfium.FPDFAnnot_GetFormFieldName(&requests.FPDFAnnot_GetFormFieldName{FormHandle: f.form, Annotation: a})
	if err != nil {
		return "", err
	}
	return strings.Join(strings.Fields(name.FormFieldName+": "+value), " "), nil
}

func (f formReader) value(a references.FPDF_ANNOTATION) (string, error) {
	kind, err := f.pdfium.FPDFAnnot_GetFormFieldType(&requests.FPDFAnnot_GetFormFieldType{FormHandle: f.form, Annotation: a})
	if err != nil {
		return "", nil //nolint:nilerr // this is how PDFium says that an annotation is no field
	}
	switch kind.FormFieldType {
	case enums.FPDF_FORMFIELD_TYPE_LISTBOX:
		return f.chosen(a)
	case enums.FPDF_FORMFIELD_TYPE_COMBOBOX:
		return f.text(a)
	case enums.FPDF_FORMFIELD_TYPE_TEXTFIELD:
		const password = 1 << 13 // ISO 32000-1, table 228
		flags, err := f.pdfium.FPDFAnnot_GetFormFieldFlags(&requests.FPDFAnnot_GetFormFieldFlags{FormHandle: f.form, Annotation: a})
		if err != nil || flags.Flags&password != 0 {
			return "", err
		}
		return f.text(a)
	case enums.FPDF_FORMFIELD_TYPE_CHECKBOX, enums.FPDF_FORMFIELD_TYPE_RADIOBUTTON:
		state, err := f.text(a)
		if state == "Off" {
			return "", nil
		}
		return state, err
	default:
		return "", nil
	}
}

func (f formReader) text(a references.FPDF_ANNOTATION) (string, error) {
	got, err := f.pdfium.FPDFAnnot_GetFormFieldValue(&requests.FPDFAnnot_GetFormFieldValue{FormHandle: f.form, Annotation: a})
	if err != nil {
		return "", err
	}
	return got.FormFieldValue, nil
}

// chosen returns the options of a list that are selected, of which its value gives only the first.
func (f formReader) chosen(a references.FPDF_ANNOTATION) (string, error) {
	count, err := f.pdfium.FPDFAnnot_GetOptionCount(&requests.FPDFAnnot_GetOptionCount{FormHandle: f.form, Annotation: a})
	if err != nil {
		return "", err
	}
	var labels []string
	for i := range count.OptionCount {
		option, err := f.pdfium.FPDFAnnot_IsOptionSelected(&requests.FPDFAnnot_IsOptionSelected{FormHandle: f.form, Annotation: a, Index: i})
		if err != nil {
			return "", err
		}
		if !option.IsOptionSelected {
			continue
		}
		label, err := f.pdfium.FPDFAnnot_GetOptionLabel(&requests.FPDFAnnot_GetOptionLabel{FormHandle: f.form, Annotation: a, Index: i})
		if err != nil {
			return "", err
		}
		labels = append(labels, label.OptionLabel)
	}
	return strings.Join(labels, ", "), nil
}
