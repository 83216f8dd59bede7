// node pack.js FOLDER OUT_FOLDER: packs a folder's PNGs with free-tex-packer-core's defaults, which trim and rotate.
const fs = require("fs");
const path = require("path");
const { packAsync } = require("free-tex-packer-core");

const [folder, out] = process.argv.slice(2);
const images = fs.readdirSync(folder).map((name) => ({ path: name, contents: fs.readFileSync(path.join(folder, name)) }));
packAsync(images, { textureName: "atlas" }).then((files) => {
  fs.mkdirSync(out, { recursive: true });
  for (const file of files) fs.writeFileSync(path.join(out, file.name), file.buffer);
});
