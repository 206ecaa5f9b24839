import { Block } from "../../../model/block";

export class HdfsBlock extends Block {
  /** In an erasure-coded group. */
  firstParityPart = 0;
}
