//! Reflection, listings and debug information, read back from finished objects.

use hlslc::reflection::{Class, Kind, Reflection, Shape};
use hlslc::{CommandLine, MemoryFiles, Output};

const SOURCE: &str = "
struct Light { float3 place; row_major float2x3 turn; };
cbuffer Scene : register(b1, space2) { float unused; Light lights[2]; };
Texture2D<float3> maps[] : register(t3, space1);
RWStructuredBuffer<Light> results : register(u4);
groupshared uint total;
[numthreads(8, 4, 1)] void main(uint i : SV_GroupIndex) {
    InterlockedAdd(total, i);
    for (uint j = 0; j < i; j++) results[j].place = lights[j].place + maps[j][uint2(0, total)];
}";

fn compile(flags: &str) -> Output {
    let files = MemoryFiles::default();
    let line = CommandLine::parse(flags.split(' '), &files).unwrap();
    hlslc::compile("a.hlsl", SOURCE.into(), &line.options, &files)
}

fn check(reflection: Reflection) {
    let resource = |name| reflection.resources.iter().find(|resource| resource.name == name).unwrap();
    let (scene, maps, results) = (resource("Scene"), resource("maps"), resource("results"));
    assert_eq!((scene.class, scene.space, scene.binding), (Class::ConstantBuffer, Some(2), Some(1)));
    assert_eq!((maps.kind, maps.space, maps.binding, maps.count), (Kind::Texture2D, Some(1), Some(3), None));
    assert_eq!((results.class, results.kind, results.size), (Class::UnorderedAccess, Kind::StructuredBuffer, 36));
    let (lights, turn) = (&scene.members[1], &scene.members[1].members[1]);
    assert_eq!((lights.name.as_str(), lights.offset, lights.size, &lights.array[..]), ("lights", 16, 92, &[2][..]));
    assert_eq!((turn.offset, turn.shape), (16, Shape::Matrix { rows: 2, columns: 3, row_major: true }));
    let entry = &reflection.entry_points[0];
    assert_eq!((entry.stage, entry.threads, entry.resources.len()), ("compute", Some([8, 4, 1]), 3));
}

#[test]
fn both_targets_reflect_alike() {
    check(compile("-Tcs_6_0").reflect().unwrap());
    check(compile("-Tcs_6_0 -spirv -fvk-use-dx-layout").reflect().unwrap());
}

#[test]
fn the_blob_and_the_pdb_keep_what_is_stripped() {
    let output = compile("-Tcs_6_0 -Qstrip_reflect -Fre blob -Zs");
    let stripped = hlslc::reflect(&output.object.unwrap()).unwrap();
    assert!(stripped.resources.iter().all(|resource| resource.name.is_empty() && resource.members.is_empty()));
    check(hlslc::reflect(&output.reflection_blob.unwrap()).unwrap());
    check(hlslc::reflect(&output.pdb.unwrap().1).unwrap());
}

#[test]
fn debug_information_changes_no_code() {
    let hash =
        |flags| compile(flags).text.unwrap().lines().find(|line| line.contains("shader hash")).unwrap().to_owned();
    assert_eq!(hash("-Tcs_6_0"), hash("-Tcs_6_0 -Zi"));
    assert_ne!(hash("-Tcs_6_0"), hash("-Tcs_6_0 -Zi -Zss"));
}

#[test]
fn lines_go_where_the_flags_say() {
    for (flags, is_embedded) in
        [("", true), (" -Fd a/", false), (" -Fd a/ -Qembed_debug", true), (" -Qstrip_debug", false)]
    {
        let output = compile(&format!("-Tcs_6_0 -Zi{flags}"));
        let ((name, pdb), listing) = (output.pdb.unwrap(), output.text.unwrap());
        assert_eq!(listing.contains("; line:8 "), is_embedded, "{flags}");
        assert!(listing.contains(&format!("; shader debug name: {name}")));
        assert!(hlslc::disassemble(&pdb).unwrap().contains("; line:8 "));
    }
}

#[test]
fn damaged_objects_cause_no_panic() {
    let rounds = std::env::var("HLSLC_MUTATIONS").map_or(200, |rounds| rounds.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for flags in [
        "-Tcs_6_6 -Qstrip_reflect -Qkeep_reflect_in_dxil",
        "-Tcs_6_0 -Zi",
        "-Tlib_6_8 -default-linkage=external",
        "-Tcs_6_0 -spirv",
    ] {
        let object = compile(flags).object.unwrap();
        for _ in 0..rounds {
            let mut damaged = object.clone();
            for _ in 0..random.usize(1..4) {
                damaged[random.usize(..object.len())] ^= 1 << random.u8(..8);
            }
            _ = (hlslc::disassemble(&damaged), hlslc::reflect(&damaged));
        }
    }
}
