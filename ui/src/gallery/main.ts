import { mountPage } from "../lib/mountPage";
import Gallery from "./Gallery.svelte";

mountPage(Gallery);
