//! A network's file: what safetensors writes for the `state_dict()` of a `torch.nn.Sequential`.

use super::{Layer, MOST_WEIGHTS, Network, check_size};
use crate::base::error::{Error, ErrorKind, Result, quote, shorten};
use crate::base::file::Draft;
use crate::base::json::require;
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use std::io::Read;
use std::path::Path;

/// The largest network in 64-bit floats, with its biases and its header.
const MOST_BYTES: usize = 9 * MOST_WEIGHTS;
const MOST_HEADER_BYTES: u64 = 1 << 20;

/// A layer's two tensors. The ReLUs take the odd numbers.
fn names(layer: usize) -> [String; 2] {
    ["weight", "bias"].map(|part| format!("{}.{part}", 2 * layer))
}

/// A float that has so many bits of exponent and of fraction. From `finite` on, it is not finite.
fn short_float(bits: u16, (exponent, fraction): (u32, u32), finite: u16) -> f32 {
    let size = bits & ((1 << (exponent + fraction)) - 1);
    // In a float of 32 bits, the same digits mean a number that is smaller by a power of two.
    let scale = f32::from_bits((255 - (1 << (exponent - 1))) << 23);
    let number = f32::from_bits(u32::from(size) << (23 - fraction)) * scale;
    match size >= finite {
        true => f32::NAN,
        false if size == bits => number,
        false => -number,
    }
}

fn floats(name: &str, tensor: &TensorView<'_>) -> Result<Vec<f32>> {
    fn each<const N: usize>(data: &[u8], read: impl Fn([u8; N]) -> f32) -> Result<Vec<f32>> {
        Ok(data.as_chunks().0.iter().copied().map(read).collect())
    }
    let data = tensor.data();
    match tensor.dtype() {
        Dtype::F64 => each(data, |bytes| f64::from_le_bytes(bytes) as f32),
        Dtype::F32 => each(data, f32::from_le_bytes),
        Dtype::BF16 => each(data, |[low, high]| f32::from_le_bytes([0, 0, low, high])),
        Dtype::F16 => each(data, |bytes| short_float(u16::from_le_bytes(bytes), (5, 10), 0x7c00)),
        Dtype::F8_E5M2 => each(data, |[byte]| short_float(byte.into(), (5, 2), 0x7c)),
        Dtype::F8_E4M3 => each(data, |[byte]| short_float(byte.into(), (4, 3), 0x7f)),
        other => Err(Error::format(format!(
            "{name} is of the type {other:?}; use floats: F64, F32, F16, BF16, F8_E5M2 or F8_E4M3"
        ))),
    }
}

fn read_layers(bytes: &[u8]) -> Result<Vec<Layer>> {
    require!(bytes.len() <= MOST_BYTES, "the file is too large: over {} MiB", MOST_BYTES >> 20);
    require!(
        bytes.first_chunk().is_some_and(|size| u64::from_le_bytes(*size) <= MOST_HEADER_BYTES),
        "it is damaged or is not a safetensors file; from PyTorch, write it with \
         safetensors.torch.save_file"
    );
    let file = SafeTensors::deserialize(bytes).map_err(|cause| {
        let cause = shorten(&cause.to_string(), 200);
        Error::format(format!(
            "it is damaged or is not a safetensors file: {}",
            cause.escape_debug()
        ))
    })?;
    let (count, mut given) = (file.len().div_ceil(2), file.names());
    check_size(count, 0)?;
    given.sort_unstable();
    let wanted: Vec<_> = (0..count).flat_map(names).collect();
    let stray = given.iter().find(|&&name| !wanted.iter().any(|wanted| wanted == name));
    let tensor = |name: &str| {
        file.tensor(name).map_err(|_| {
            let stray = stray.map_or_else(String::new, |name| format!(", but has {}", quote(name)));
            Error::format(format!(
                "it has no '{name}'{stray}; a network's tensors are 0.weight, 0.bias, 2.weight and \
                 so on, as in a torch.nn.Sequential of Linear and ReLU by turns"
            ))
        })
    };
    let layer = |index| {
        let [weight_name, bias_name] = names(index);
        let (weight, bias) = (tensor(&weight_name)?, tensor(&bias_name)?);
        require!(
            matches!((weight.shape(), bias.shape()), ([rows, _], [biases]) if rows == biases),
            "{weight_name} and {bias_name} must have the shapes (outputs, inputs) and (outputs), \
             not {} and {}",
            shorten(&format!("{:?}", weight.shape()), 70),
            shorten(&format!("{:?}", bias.shape()), 70)
        );
        Ok(Layer { weight: floats(&weight_name, &weight)?, bias: floats(&bias_name, &bias)? })
    };
    (0..count).map(layer).collect()
}

impl Network {
    /// Opens the content of a safetensors file, whose tensors are `0.weight`, `0.bias`, `2.weight`
    /// and so on, in any type of float.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        read_layers(bytes).and_then(Self::new).map_err(|error| error.of_kind(ErrorKind::Format))
    }

    /// The content of its file, in 32-bit floats.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = |floats: &[f32]| floats.iter().flat_map(|x| x.to_le_bytes()).collect();
        let mut tensors = Vec::<(_, _, Vec<u8>)>::new();
        for (index, layer) in self.layers().iter().enumerate() {
            let [weight, bias] = names(index);
            tensors.push((weight, vec![layer.bias.len(), layer.inputs()], bytes(&layer.weight)));
            tensors.push((bias, vec![layer.bias.len()], bytes(&layer.bias)));
        }
        let views = tensors.iter().map(|(name, shape, data)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), data).expect("the shape fits"))
        });
        safetensors::serialize(views, None).expect("the header is short")
    }

    /// Opens a file, as [`from_bytes`](Self::from_bytes) does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        std::fs::File::open(path)
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io(path, error))?;
        Self::from_bytes(&bytes).map_err(|error| error.at(path.display()))
    }

    /// Writes the whole file or nothing.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut draft = Draft::create(path.as_ref())?;
        draft.write(&self.to_bytes())?;
        draft.commit()
    }
}
