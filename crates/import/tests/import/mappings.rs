//! Saved mappings, and the form that writes them.

use import::{Choice, MappingDraft, PersonIs, Preview, Turn, UnitKind, Zero};

use crate::*;

/// As version 0.1.0 saved it, with every key in use.
const SAVED: &str = include_str!("../../../../tests/fixtures/import/mapping-saved-v1.json");

#[test]
fn a_mapping_saved_by_the_first_release_opens_whole() {
    let mapping = Mapping::from_json(SAVED).unwrap();
    assert_eq!(mapping.to_json(), SAVED);
    assert_eq!(MappingDraft::from(mapping.clone()).mapping().as_ref(), Ok(&mapping));

    let table = "who,day,head,hand,key,hour,shape,rt,task,stage\n\
                 a,2,tilted,left,f,1,dent,0.5,disc,main\n\
                 a,2,tilted,left,j,1,dent,0.5,disc,practice\n\
                 a,2,tilted,left,j,1,dent,0.5,rest,main\n";
    let table = through(&mapping, table);
    assert_eq!(answers(&table), ["a 240 convex"]);
    let key = &table.batches[0].key;
    assert_eq!([&*key.condition, &key.session, fact(&table, "hand")], ["tilted", "2", "left"]);
    assert_eq!(trials(&table).next().unwrap().rt_ms(), Some(500.0));
}

#[test]
fn an_unfinished_form_says_what_to_do_next() {
    let next = |change: fn(&mut MappingDraft)| {
        let mut draft = MappingDraft::from(mapping());
        change(&mut draft);
        draft.mapping().unwrap_err()
    };
    assert!(next(|draft| draft.zero = None).contains("0 points"));
    assert!(next(|draft| draft.direction = None).contains("which way"));
    assert!(next(|draft| draft.of_light = None).contains("direction of"));
    assert!(next(|draft| draft.unit = Some(UnitKind::Steps)).contains("degrees in a step"));
    assert!(next(|draft| draft.shape.concave.clear()).contains("marked shape"));
    assert!(next(|draft| draft.labels[0] = "near".into()).contains("both answers"));
}

#[test]
fn the_form_changes_one_table_s_mapping_and_keeps_the_others() {
    let open = |name| Preview::read(name, fixture(name).as_bytes(), name).unwrap();
    let (padded, minimal) = (open("spaces.dat"), open("clockwise.csv"));
    let mappings = padded.remapped(&[saved("clockwise")], saved("who"));
    assert_eq!(mappings, [saved("clockwise"), saved("who")]);
    assert_eq!(padded.draft(&mappings), saved("who").into());
    assert_eq!(padded.remapped(&mappings, saved("facts")), [saved("clockwise"), saved("facts")]);

    let alone = Mapping { files: vec!["spaces.dat".into()], ..saved("facts") };
    assert_eq!(
        padded.remapped(&mappings, alone.clone()),
        [saved("clockwise"), saved("who"), alone]
    );
    let blank = MappingDraft { response: Some(Choice::default()), ..MappingDraft::default() };
    assert_eq!(padded.draft(&[]), blank);
    assert_eq!(minimal.draft(&[]).files, ["clockwise.csv"], "other minimal tables are not turned");
}

#[test]
fn a_mapping_of_the_angles_alone_changes_nothing_else() {
    let trials = "participant,study,condition,part,session,angle_deg,response,rt_ms,age\n\
                  a,s,x,one,1,30,convex,500,20\nb,s,y,two,2,30,concave,600,30\n";
    let counts = "participant,condition,angle_deg,convex,trials\na,x,30,1,2\nb,y,30,2,2\n";
    for text in [trials, counts] {
        let preview = Preview::read("file", text.as_bytes(), "file").unwrap();
        let draft = MappingDraft {
            zero: Some(Zero::Up),
            direction: Some(Turn::Clockwise),
            unit: Some(UnitKind::Degrees),
            of_light: Some(false),
            ..preview.draft(&[])
        };
        let mapping = Mapping::from_json(&draft.mapping().unwrap().to_json()).unwrap();
        assert_eq!(preview.understand(&mapping).unwrap().angle.degrees(), 60.0);
        assert_eq!(through(&mapping, text).batches.len(), 2);

        let expected = read(
            text.replace(",30,c", ",60,c").replace(",30,1,", ",60,1,").replace(",30,2,", ",60,2,"),
        );
        for (found, expected) in through(&mapping, text).batches.iter().zip(&expected.batches) {
            assert_eq!((&found.key, found.mark), (&expected.key, expected.mark));
            assert!(found.columns().eq(expected.columns()));
        }
    }
}

#[test]
fn columns_can_be_named_by_their_place() {
    let text = fixture_bytes("inputs/tables/no-header.txt");
    let mapping = Mapping::from_bytes(&fixture_bytes("inputs/tables/no-header.mapping.json"));
    let mapping = mapping.unwrap();
    let table = through(&mapping, &text);
    assert_eq!((batches(&table), table.left_out.total()), (vec!["nobody: 96".into()], 0));
    assert_eq!(
        answers(&table)[..3],
        ["nobody 120 convex", "nobody 165 convex", "nobody 330 concave"]
    );

    let preview = Preview::read("file", &text, "file").unwrap();
    assert_eq!((preview.total_rows, &*preview.columns[3].name), (96, "4"));
    assert_eq!(preview.understand(&mapping).unwrap().kept, 96);

    let headed = [b"phase trial name ori key correct rt\n", &text[..]].concat();
    assert_eq!(answers(&through(&mapping, headed)), answers(&table));
}

#[test]
fn a_header_that_comes_again_asks_what_a_person_is() {
    let text = fixture_bytes("inputs/tables/blocks/s01.txt");
    let mapping = Mapping::from_bytes(&fixture_bytes("inputs/tables/blocks.mapping.json")).unwrap();
    assert_eq!(through(&mapping, &text).problem(), Some(&Problem::RepeatedHeader));
    assert!(Preview::read("file", &text, "file").unwrap().repeats_header);

    let told = |person| through(&Mapping { person: Some(person), ..mapping.clone() }, &text);
    assert_eq!(batches(&told(PersonIs::File)), ["nobody: 384"]);
    assert_eq!(told(PersonIs::Result).batches.len(), 8);
}
