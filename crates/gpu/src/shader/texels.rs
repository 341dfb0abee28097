//! How an entry point reaches the codes in a texture.

/// What a texture's channels hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Uint,
    Unorm,
    Snorm,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Flat,
    Layered,
    Solid,
}

/// An item's four bytes lie in four channels of 8 bits, in two of 16 or in one of 32, whatever the
/// channels in a texel. Items follow each other along the rows of a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texels {
    pub channel: Channel,
    pub bits: usize,
    pub channels: usize,
    pub dimension: Dimension,
    /// Whether an item has the high byte of each 16-bit code first.
    pub is_big_endian: bool,
    pub is_written: bool,
}

impl Texels {
    pub fn rgba8(is_uint: bool, is_written: bool) -> Self {
        let channel = if is_uint { Channel::Uint } else { Channel::Unorm };
        Self {
            channel,
            bits: 8,
            channels: 4,
            dimension: Dimension::Flat,
            is_big_endian: true,
            is_written,
        }
    }

    /// In WGSL.
    pub fn format(self) -> String {
        format!("{}{}{:?}", &"rgba"[..self.channels], self.bits, self.channel).to_lowercase()
    }

    /// In a texel: 2, 4 or 8.
    pub fn bytes(self) -> usize {
        self.bits * self.channels / 8
    }

    pub(super) fn wgsl_type(self) -> String {
        let dimension = ["2d", "2d_array", "3d"][self.dimension as usize];
        match (self.is_written, self.channel) {
            (true, _) => format!("texture_storage_{dimension}<{}, write>", self.format()),
            (_, Channel::Uint) => format!("texture_{dimension}<u32>"),
            _ => format!("texture_{dimension}<f32>"),
        }
    }

    /// The arguments that place texel number `index`.
    fn position(self, index: &str) -> String {
        let flat = format!(
            "sp_launch.origin + vec2u(({index}) % sp_launch.width, ({index}) / sp_launch.width)"
        );
        match self.dimension {
            Dimension::Flat => flat,
            Dimension::Layered => format!("{flat}, sp_launch.layer"),
            Dimension::Solid => format!("vec3u({flat}, sp_launch.layer)"),
        }
    }

    /// Each of a code's channels holds its value, which is exact.
    fn convert(self, x: &str) -> String {
        let format = match self.channel {
            Channel::Uint => return x.into(),
            Channel::Unorm => "SP_UNORM16_FORMAT",
            Channel::Snorm => "SP_SNORM16_FORMAT",
            Channel::Float => "SP_F16_FORMAT",
        };
        match self.is_written {
            true => format!("sp_decode({x}, {format})"),
            false => format!("sp_encode({x}, {format}, SP_ROUND_NEAREST)"),
        }
    }

    /// A word with its first code in the low half, from an item's word or to it.
    fn ordered(self, word: &str) -> String {
        match self.is_big_endian {
            true => format!("((({word} & 0xff00ffu) << 8u) | (({word} >> 8u) & 0xff00ffu))"),
            false => word.into(),
        }
    }

    /// Statements that set `word` to one of the invocation's items. An odd last code has a zero after it.
    pub(super) fn load(self, texture: &str, item: usize, word: &str) -> String {
        let texel = |index: &str| format!("textureLoad({texture}, {}, 0)", self.position(index));
        let own = texel("sp_index");
        let [first, second] = match (self.bits, self.channels) {
            (32, _) => return format!("{word} = {own}.r;\n"),
            (8, _) => {
                let bytes = if self.channel == Channel::Uint {
                    own
                } else {
                    format!("sp_codes_to_bytes(sp_color_to_codes({own}))")
                };
                return format!(
                    "let sp_bytes = {bytes} << vec4u(0u, 8u, 16u, 24u);\n{word} = sp_bytes.r | sp_bytes.g | sp_bytes.b | sp_bytes.a;\n"
                );
            }
            (_, 1) => ["2u * sp_index", "min(2u * sp_index + 1u, sp_launch.texels - 1u)"]
                .map(|index| texel(index) + ".r"),
            _ => [0, 1].map(|half| format!("{own}[{}]", 2 * item + half)),
        };
        let keeps =
            if self.channels == 1 { " * u32(2u * sp_index + 1u < sp_launch.texels)" } else { "" };
        let (first, second) = (self.convert(&first), self.convert(&second));
        format!(
            "{word} = {first} | (({second}{keeps}) << 16u);\n{word} = {};\n",
            self.ordered(word)
        )
    }

    /// Statements that store the `words` of the invocation's items.
    pub(super) fn store(self, texture: &str, words: &[String]) -> String {
        let store = |index: &str, texel: String| {
            format!("textureStore({texture}, {}, {texel});\n", self.position(index))
        };
        let code = |at: usize| {
            let word = self.ordered(&words[at / 2 % words.len()]);
            self.convert(&format!("({word} >> {}u) & 0xffffu", 16 * (at % 2)))
        };
        let bytes = format!("(vec4u({}) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu)", words[0]);
        match (self.bits, self.channels) {
            (32, _) => store("sp_index", format!("vec4u({})", words[0])),
            (8, _) if self.channel == Channel::Uint => store("sp_index", bytes),
            (8, _) => store("sp_index", format!("sp_codes_to_color(sp_bytes_to_codes({bytes}))")),
            (_, 1) => {
                let [first, second] = [0, 1].map(|half| {
                    store(&format!("2u * sp_index + {half}u"), format!("vec4({})", code(half)))
                });
                format!("{first}if 2u * sp_index + 1u < sp_launch.texels {{\n{second}}}\n")
            }
            _ => {
                store("sp_index", format!("vec4({})", Vec::from_iter((0..4).map(code)).join(", ")))
            }
        }
    }
}
