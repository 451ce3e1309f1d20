//! `IDxcCompilerArgs`, and the command line that the older interfaces give in pieces.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::abi::{In, Outcome, Status, Text, Wide, WideText, guard, to_wide};
use crate::object::{Class, Interface, This, interface};

/// `DxcDefine`
#[repr(C)]
pub struct Define {
    name: WideText,
    value: WideText,
}

pub fn texts(arguments: In<WideText>, count: u32) -> Outcome<Vec<String>> {
    Ok(arguments.items(count as usize)?.iter().filter_map(WideText::get).collect())
}

pub fn define_flags(defines: In<Define>, count: u32) -> Outcome<Vec<String>> {
    let flag = |define: &Define| {
        let value = define.value.get().map(|value| format!("={value}")).unwrap_or_default();
        Some(["-D".to_owned(), define.name.get()? + &value])
    };
    Ok(defines.items(count as usize)?.iter().filter_map(flag).flatten().collect())
}

/// The entry point and the profile come last, and so take the place of any among the other arguments.
pub fn join(others: Vec<String>, defines: Vec<String>, entry: WideText, profile: WideText) -> Vec<String> {
    let flag =
        |(name, value): (&str, WideText)| Some([name.to_owned(), value.get().filter(|value| !value.is_empty())?]);
    others
        .into_iter()
        .chain(defines)
        .chain([("-E", entry), ("-T", profile)].into_iter().filter_map(flag).flatten())
        .collect()
}

/// Locks the state of an object. A panic leaves none half changed.
pub fn lock<T>(state: &Mutex<T>) -> MutexGuard<'_, T> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The texts, and a pointer to each.
#[derive(Default)]
pub struct Arguments(Mutex<(Vec<Vec<Wide>>, Vec<WideText>)>);

impl Class for Arguments {
    const INTERFACES: &'static [Interface] =
        &[interface!([0x73effe2a_70dc_45f8_9690_eff64c02429d], [pointers, count, add_wide, add_utf8, add_defines])];
}

impl Arguments {
    pub fn add(&self, arguments: impl IntoIterator<Item = String>) {
        let (texts, pointers) = &mut *lock(&self.0);
        for text in arguments.into_iter().map(|argument| to_wide(&argument)) {
            pointers.push(WideText::of(&text));
            texts.push(text);
        }
    }
}

extern "system" fn pointers(this: This<Arguments>) -> *const WideText {
    lock(&this.0).1.as_ptr()
}

extern "system" fn count(this: This<Arguments>) -> u32 {
    lock(&this.0).1.len() as u32
}

extern "system" fn add_wide(this: This<Arguments>, arguments: In<WideText>, count: u32) -> Status {
    guard(|| texts(arguments, count).map(|texts| this.add(texts)))
}

extern "system" fn add_utf8(this: This<Arguments>, arguments: In<Text>, count: u32) -> Status {
    let text = |argument: &Text| Some(argument.get()?.to_string_lossy().into_owned());
    guard(|| arguments.items(count as usize).map(|arguments| this.add(arguments.iter().filter_map(text))))
}

extern "system" fn add_defines(this: This<Arguments>, defines: In<Define>, count: u32) -> Status {
    guard(|| define_flags(defines, count).map(|flags| this.add(flags)))
}
