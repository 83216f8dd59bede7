// Prints, as JSON, what ase-parser finds in the file that is named.
const Aseprite = require("ase-parser");

const file = new Aseprite(require("fs").readFileSync(process.argv[2]), "sprite");
file.parse();
const { width, height, colorDepth, paletteIndex, palette, layers, frames, tags, slices } = file;
console.log(JSON.stringify({ width, height, colorDepth, paletteIndex, palette, layers, frames, tags, slices }));
