//! Whether a TIFF's samples are the whole of its values, by its tags and by the files that GDAL keeps beside it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tiff::tags::Tag;

use super::Tiff;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
const IMAGE_DEPTH: Tag = Tag::Unknown(32997);

const ONE_IMAGE: &str = "`gdalwarp -dstnodata nan -ot Float32` makes one image with gaps";

/// Refuses one whose first image alone would be misread.
pub fn check(tiff: &mut Tiff, path: &Path) -> Result<()> {
    // Overviews may follow the image.
    while tiff.more_images() {
        let next = tiff.next_image();
        let kind = next.and_then(|()| tiff.find_tag_unsigned::<u32>(Tag::NewSubfileType));
        ensure!(
            kind.is_ok_and(|kind| kind == Some(1)),
            "it has a mask or a second page: {ONE_IMAGE}"
        );
    }
    tiff.seek_to_image(0)?;
    let mask = beside(path, "msk");
    ensure!(!mask.is_file(), "it has a mask, in {}: {ONE_IMAGE}", mask.display());

    // ImageJ and tifffile may write the planes of a stack after the first one's samples, with no page for them.
    let description = text(tiff, Tag::ImageDescription).unwrap_or_default();
    let images =
        description.lines().find_map(|line| line.strip_prefix("images=")?.trim().parse().ok());
    let depth = tiff.find_tag_unsigned::<u64>(IMAGE_DEPTH)?;
    ensure!(
        images.max(depth).is_none_or(|planes| planes <= 1)
            && !description.contains(r#""truncated": true"#),
        "it is a stack, with a second page or plane: save the one that you want by itself"
    );

    let bands = tiff.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1);
    ensure!(
        matches!(bands, 1 | 2),
        "it has {bands} bands, and a field has one or two: choose them with `gdal_translate -b`"
    );
    let extras = tiff.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples)?.unwrap_or_default();
    ensure!(
        tiff.find_tag_unsigned(Tag::PhotometricInterpretation)? == Some(1u16)
            && extras.iter().all(|&meaning| meaning == 0),
        "it is a picture, with a palette, an alpha band or white for zero, and no grid of numbers"
    );

    let metadata = text(tiff, GDAL_METADATA)? + &auxiliary(path);
    let keeps = |marks: [&str; 2], neutral| {
        marks.iter().flat_map(|mark| numbers(&metadata, mark)).all(|it| it == neutral)
    };
    ensure!(
        keeps([r#"role="scale""#, "<Scale"], 1.0) && keeps([r#"role="offset""#, "<Offset"], 0.0),
        "its samples have a scale or an offset: apply them with `gdal_translate -unscale -ot Float64`"
    );
    Ok(())
}

/// As in GDAL, the file beside it has the last word.
pub fn nodata(tiff: &mut Tiff, path: &Path) -> Result<Option<f64>> {
    let outside = Vec::from_iter(numbers(&auxiliary(path), "<NoDataValue"));
    ensure!(
        outside.iter().all(|value| value.total_cmp(&outside[0]).is_eq()),
        "its bands have different values for no data: {ONE_IMAGE}"
    );
    let tag = text(tiff, Tag::GdalNodata)?;
    let inside =
        Some(tag.trim_matches(['\0', ' '])).filter(|text| !text.is_empty()).map(str::parse);
    Ok(outside.first().copied().or(inside.transpose().context("its no-data tag is no number")?))
}

fn text(tiff: &mut Tiff, tag: Tag) -> Result<String> {
    Ok(tiff.find_tag(tag)?.map(|text| text.into_string()).transpose()?.unwrap_or_default())
}

fn beside(path: &Path, extension: &str) -> PathBuf {
    path.with_added_extension(extension)
}

/// What GDAL could not keep in the tags.
fn auxiliary(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(beside(path, "aux.xml")).unwrap_or_default()).into()
}

/// The content of each element of GDAL's XML whose opening tag has this `mark`. NaN if that is no number.
fn numbers<'a>(xml: &'a str, mark: &'a str) -> impl Iterator<Item = f64> + 'a {
    let content = |rest: &'a str| rest.split(['>', '<']).nth(1)?.trim().parse().ok();
    xml.split(mark).skip(1).map(move |rest| content(rest).unwrap_or(f64::NAN))
}
