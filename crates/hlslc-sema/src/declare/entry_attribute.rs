//! The attributes of functions, most of which describe an entry point.

use super::annotation::Subject;
use super::function::FunctionAttributes;
use super::signature::Signature;
use crate::checker::Checker;
use crate::entry::PLANE;
use crate::messages::Message;
use crate::tree::ExprId;
use hlslc_lang::{Domain, EntryAttributes, InlineInstruction, NodeAttributes, NodeLaunch, OutputTopology};
use hlslc_lang::{Partitioning, RootSignatureText, ShaderModel, Stage, WaveSize};
use hlslc_syntax::{Attribute, List, Parameter, Result};

const DOMAINS: &[(&str, Domain)] = &[("isoline", Domain::Isoline), ("tri", Domain::Triangle), ("quad", Domain::Quad)];
const PARTITIONINGS: &[(&str, Partitioning)] = &[
    ("integer", Partitioning::Integer),
    ("pow2", Partitioning::Pow2),
    ("fractional_odd", Partitioning::FractionalOdd),
    ("fractional_even", Partitioning::FractionalEven),
];
const TOPOLOGIES: &[(&str, OutputTopology)] = &[
    ("point", OutputTopology::Point),
    ("line", OutputTopology::Line),
    ("triangle", OutputTopology::Triangle),
    ("triangle_cw", OutputTopology::TriangleClockwise),
    ("triangle_ccw", OutputTopology::TriangleCounterClockwise),
];
const LAUNCHES: &[(&str, NodeLaunch)] = &[
    ("broadcasting", NodeLaunch::Broadcasting),
    ("coalescing", NodeLaunch::Coalescing),
    ("thread", NodeLaunch::Thread),
];

/// The SPIR-V execution mode that an attribute stands for.
fn execution_mode(name: &str) -> Option<u32> {
    Some(match name {
        "vk::post_depth_coverage" => 4446,
        "vk::early_and_late_tests" => 5017,
        "vk::depth_unchanged" => 16,
        "vk::stencil_ref_unchanged_front" => 5079,
        "vk::stencil_ref_greater_equal_front" => 5080,
        "vk::stencil_ref_less_equal_front" => 5081,
        "vk::stencil_ref_unchanged_back" => 5082,
        "vk::stencil_ref_greater_equal_back" => 5083,
        "vk::stencil_ref_less_equal_back" => 5084,
        _ => return None,
    })
}

impl Checker<'_> {
    pub(super) fn function_attributes(
        &mut self,
        signature: &mut Signature,
        attributes: List<Attribute>,
        parameters: List<Parameter>,
    ) -> Result<()> {
        if attributes.is_empty() {
            return Ok(());
        }
        let mut all = Box::<FunctionAttributes>::default();
        let (mut instruction, mut node_attribute, mut first_wave_size) = (None, None, None);
        for attribute in attributes.iter() {
            let attribute = &self.tree[attribute].clone();
            let Some(name) = self.attribute_name(attribute) else { continue };
            match name.as_str() {
                "noinline" => signature.function.no_inline = true,
                "shader" => {
                    all.entry.stage = Some(self.stage(attribute, all.entry.stage)?);
                    all.stage_location = attribute.location;
                }
                "wavesize" => {
                    let size = self.wave_size(attribute)?;
                    let first = *first_wave_size.get_or_insert(attribute.location);
                    if all.entry.wave_size.replace(size).is_some_and(|earlier| earlier != size) {
                        self.report(first, Message::ConflictingAttribute(attribute.name));
                        return Err(self.note(attribute.location, Message::OtherAttribute));
                    }
                }
                "clipplanes" => all.clip_planes = Some((self.clip_planes(attribute)?, attribute.location)),
                "patchconstantfunc" => {
                    all.patch_constant_function = Some((self.attribute_string(attribute, 0)?, attribute.location));
                }
                "vk::ext_instruction" => {
                    let set = attribute.arguments.get(1).map(|_| self.attribute_string(attribute, 1)).transpose()?;
                    instruction = Some((self.attribute_number(attribute, 0)?, set.filter(|set| !set.is_empty())));
                }
                "vk::ext_type_def" => {
                    all.defined_type = Some(self.attribute_number(attribute, 0)?);
                    instruction = Some((self.attribute_number(attribute, 1)?, None));
                }
                _ if self.node_attribute(&mut all.entry.node, &name, attribute)? => {
                    node_attribute = Some((name, attribute.location))
                }
                _ if self.entry_attribute(&mut all.entry, &name, attribute)? => {}
                _ if self.data_attribute(
                    &mut signature.function.declaration,
                    Subject::Function,
                    &name,
                    attribute,
                )? => {}
                _ => self.unknown_attribute(attribute),
            }
        }
        if all.entry.stage.is_some_and(|stage| stage != Stage::Node)
            && let Some((name, location)) = node_attribute
        {
            return self.fail(location, Message::AttributeNeedsStage(name, "node"));
        }
        let annotations = signature.function.declaration.annotations();
        all.entry.requirements = annotations.requirements.clone();
        if let Some((opcode, set)) = instruction {
            let marked = |name: &str| {
                let has = |it: &Parameter| self.tree[it.attributes].iter().any(|it| &self.names[it.name] == name);
                self.tree[parameters].iter().rev().fold(0, |bits, it| bits << 1 | u64::from(has(it)))
            };
            let (literals, references) = (marked("ext_literal"), marked("ext_reference"));
            let (decorations, requirements) = (annotations.decorations.clone(), annotations.requirements.clone());
            all.instruction = Some(self.program.inline_instructions.len() as u16);
            self.program.inline_instructions.push(InlineInstruction {
                opcode,
                set,
                literals,
                references,
                decorations,
                requirements,
            });
        }
        signature.routine.attributes = Some(all);
        Ok(())
    }

    /// Applies an attribute that describes an entry point, and tells whether it was one.
    fn entry_attribute(&mut self, entry: &mut EntryAttributes, name: &str, attribute: &Attribute) -> Result<bool> {
        match name {
            "numthreads" => entry.threads = Some(self.triple(attribute)?),
            "rootsignature" => {
                let argument = self.attribute_argument(attribute, 0)?;
                let location = self.tree[argument].location;
                entry.root_signature = Some(RootSignatureText { text: self.constant_string(argument)?, location });
            }
            "earlydepthstencil" => entry.early_depth_stencil = true,
            "waveopsincludehelperlanes" => entry.wave_ops_include_helper_lanes = true,
            "maxvertexcount" => entry.max_vertex_count = Some(self.attribute_number(attribute, 0)?),
            "instance" => match self.attribute_number(attribute, 0)? {
                0 => return self.fail(attribute.location, Message::OutOfRange(0, 1, 32)),
                count => entry.instances = Some(count),
            },
            "domain" => entry.domain = Some(self.choice(attribute, DOMAINS)?),
            "partitioning" => entry.partitioning = Some(self.choice(attribute, PARTITIONINGS)?),
            "outputtopology" => entry.output_topology = Some(self.choice(attribute, TOPOLOGIES)?),
            "outputcontrolpoints" => entry.output_control_points = Some(self.attribute_number(attribute, 0)?),
            "maxtessfactor" => {
                let argument = self.attribute_argument(attribute, 0)?;
                entry.max_tessellation_factor = Some(self.constant_scalar(argument)?.to_float() as f32);
            }
            "vk::spvexecutionmode" => entry.execution_modes.push(self.attribute_number(attribute, 0)?),
            "wavesensitive" | "experimental" => {}
            _ => match execution_mode(name) {
                Some(mode) => entry.execution_modes.push(mode),
                None => return Ok(false),
            },
        }
        Ok(true)
    }

    fn node_attribute(&mut self, node: &mut NodeAttributes, name: &str, attribute: &Attribute) -> Result<bool> {
        match name {
            "nodelaunch" => node.launch = Some(self.choice(attribute, LAUNCHES)?),
            "nodeisprogramentry" => node.is_program_entry = true,
            "nodeid" => node.id = Some(self.node_name(attribute)?),
            "nodeshareinputof" => node.shares_input_of = Some(self.node_name(attribute)?),
            "nodelocalrootargumentstableindex" => {
                node.local_root_arguments_index = Some(self.attribute_number(attribute, 0)?)
            }
            "nodedispatchgrid" => node.dispatch_grid = Some(self.grid(attribute)?),
            "nodemaxdispatchgrid" => node.max_dispatch_grid = Some(self.grid(attribute)?),
            "nodemaxrecursiondepth" => node.max_recursion_depth = Some(self.attribute_number(attribute, 0)?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn stage(&mut self, attribute: &Attribute, earlier: Option<Stage>) -> Result<Stage> {
        let text = self.attribute_string(attribute, 0)?;
        match (Stage::from_name(&text.to_ascii_lowercase()), earlier) {
            (Some(stage), Some(earlier)) if stage != earlier => {
                self.fail(attribute.location, Message::Conflict(text, earlier.name().to_owned()))
            }
            (Some(stage), _) => Ok(stage),
            (None, _) => self.fail(attribute.location, Message::UnknownStage(text)),
        }
    }

    fn clip_planes(&mut self, attribute: &Attribute) -> Result<Vec<ExprId>> {
        attribute.arguments.iter().map(|plane| self.expression(plane).and_then(|it| self.convert(it, PLANE))).collect()
    }

    fn triple(&mut self, attribute: &Attribute) -> Result<[u32; 3]> {
        Ok([
            self.attribute_number(attribute, 0)?,
            self.attribute_number(attribute, 1)?,
            self.attribute_number(attribute, 2)?,
        ])
    }

    fn grid(&mut self, attribute: &Attribute) -> Result<[u32; 3]> {
        const MAX_SIDE: u32 = 65535;
        const MAX_GROUPS: u32 = (1 << 24) - 1;
        let grid = self.triple(attribute)?;
        if let Some(&side) = grid.iter().find(|side| !(1..=MAX_SIDE).contains(side)) {
            return self.fail(attribute.location, Message::OutOfRange(side.into(), 1, MAX_SIDE));
        }
        let groups: i64 = grid.iter().map(|&side| i64::from(side)).product();
        if groups > MAX_GROUPS.into() {
            return self.fail(attribute.location, Message::GridTooLarge(groups, MAX_GROUPS));
        }
        Ok(grid)
    }

    fn choice<T: Copy>(&mut self, attribute: &Attribute, choices: &[(&str, T)]) -> Result<T> {
        let text = self.attribute_string(attribute, 0)?;
        if let Some(&(_, choice)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text)) {
            return Ok(choice);
        }
        let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
        self.fail(attribute.location, Message::AttributeChoice(attribute.name, names.join(", ")))
    }

    fn wave_size(&mut self, attribute: &Attribute) -> Result<WaveSize> {
        let min = self.attribute_number(attribute, 0)?;
        let (max, preferred) = (self.optional_number(attribute, 1)?, self.optional_number(attribute, 2)?);
        let least_model = ShaderModel(if max.is_some() { 8 } else { 6 });
        let size = WaveSize { min, max: max.unwrap_or(0), preferred: preferred.unwrap_or(0) };
        let is_valid = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
        let problem = match (max, preferred) {
            _ if self.options.profile.model < least_model => {
                Message::NeedsModel("this 'WaveSize'", least_model.to_string())
            }
            _ if ![Some(min), max, preferred].into_iter().flatten().all(is_valid) => {
                Message::WaveSize("are powers of two from 4 to 128")
            }
            (Some(max), _) if max <= min => Message::WaveSize("go from the least to the greatest"),
            (Some(max), Some(preferred)) if !(min..=max).contains(&preferred) => {
                Message::WaveSize("must include the preferred one")
            }
            _ => return Ok(size),
        };
        self.fail(attribute.location, problem)
    }
}
